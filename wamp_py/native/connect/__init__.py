"""Adds the MCP server and the hooks to a client's configuration, and takes them out again."""
