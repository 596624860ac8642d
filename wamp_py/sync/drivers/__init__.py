"""The targets that are reached over HTTP, on every platform. `sync/targets.py` lists them."""
