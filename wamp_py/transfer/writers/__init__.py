"""One writer per export format. Each turns a stream of saved records into a stream of text."""
