"""Puts memory together from a codex, a model and outside stores, and keeps them in step."""
