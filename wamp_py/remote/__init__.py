"""Read-only recall from a remote service."""
