"""Imports what a first list or recall needs. The worker then saves a snapshot of Python's memory.

Later starts restore that snapshot, so importing a module must not read the clock, draw a random
number or call into the browser. tests/builder/import_all.js checks the first two.
"""

from importlib import import_module

for _name in ("app.app", "app.routes.store", "app.routes.tools", "codex.operations.query"):
    import_module(f"wamp_py.{_name}")
