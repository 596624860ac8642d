"""Text in, plain values out. Ranking, learning and the scribe share it."""
