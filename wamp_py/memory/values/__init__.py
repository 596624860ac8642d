"""What memory holds, and how two copies of it merge. Nothing here reads or writes a store."""
