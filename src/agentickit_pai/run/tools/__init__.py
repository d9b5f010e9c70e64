"""What a run does for its tools: the page's, an MCP server's, their calls' ids and the user's edits."""
