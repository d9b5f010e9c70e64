"""What a provider, or a version of pydantic-ai, does differently."""
