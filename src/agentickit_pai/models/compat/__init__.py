"""The code here makes up for what a provider, or a version of pydantic-ai, does differently."""
