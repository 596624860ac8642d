"""Entries, spaces, relations and history. Only this package knows how they are stored.

Other packages use `core.MemoryCore`, the values that go in and out of it, and `changes`.
"""
