"""Memory as an MCP server: tools, resources and prompts, over either transport."""
