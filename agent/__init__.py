"""What agents use: the MCP server, hooks, and installing both."""
