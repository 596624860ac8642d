"""The steps of a search: embedding, scoring an index, and reading the best entries."""
