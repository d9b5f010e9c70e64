"""A run's work on tools: browser tools, MCP connections, the ids of calls, and the check of a user's edits."""
