"""The hub: one native store, served on loopback to its page, MCP clients and paired browsers."""
