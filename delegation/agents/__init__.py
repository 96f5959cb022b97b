"""Outside agents: their credentials, the MCP server, and memory brought from elsewhere."""
