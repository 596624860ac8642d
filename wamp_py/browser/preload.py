"""Imports what a first list or recall needs. The worker then saves a snapshot of Python's memory.

Later starts restore that snapshot, so importing a module must not read the clock, draw a random
number or call into the browser. tests/builder/import_all.js checks the first two.
"""

from datetime import datetime
from importlib import import_module

from wamp_py.language.secrets import mask_text
from wamp_py.ranking.question import understand

# The app imports the last two groups on first use, which is every start.
for _name in (
    "app.app",
    "app.first_answers",
    *(f"app.routes.{group}" for group in ("store", "tools", "loop")),
    *(
        f"codex.operations.{group}"
        for group in ("items", "query", "batches", "tables", "transactions")
    ),
):
    import_module(f"wamp_py.{_name}")

# Many patterns are compiled on first use.
understand(mask_text("Who told us about the road last week?"), datetime(2000, 1, 1))
