"""Keyword index and score fusion: arrays in, scores out."""
