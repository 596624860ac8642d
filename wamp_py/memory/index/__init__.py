"""A space's entries as arrays, for filters and ranking. Nothing here reads or writes a store."""
