"""Export, and one reader per import format."""
