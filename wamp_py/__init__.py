"""Memory for AI agents that lives in the person's own browser."""

from wamp_py._version import __version__

__all__ = ["__version__"]
