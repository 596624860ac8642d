"""Finding entries: the index of each space, embedding and recall."""
