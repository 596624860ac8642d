"""Memory moves in and out: exports, one reader per import format, and undoable imports."""
