"""The one table of tool definitions, and their handlers."""
