"""Adds the MCP server to a client's configuration file."""
