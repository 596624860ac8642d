"""Derives facts about the person from their conversations, for them to review."""
