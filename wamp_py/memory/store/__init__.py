"""How values are kept in the codex's tables. Private to `memory`."""
