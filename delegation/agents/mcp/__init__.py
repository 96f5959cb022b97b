"""The MCP server. It can read and propose; no import leads from here to a decision."""
