"""The WAMP provider, over memory and permissions."""
