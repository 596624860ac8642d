"""The Python API. Its public names are those in `wamp_py.__all__`."""
