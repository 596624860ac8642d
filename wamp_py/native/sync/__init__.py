"""Sync's ports on a computer: a folder as a target, HTTP, and AES-GCM from `cryptography`."""
