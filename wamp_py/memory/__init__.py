"""Entries, spaces, relations and history, kept in the codex."""
