"""One memory on several devices, through storage that only lists, gets, puts and deletes files.

`links.Sync` is the way in. docs/sync.md has the format and the reasons.
"""
