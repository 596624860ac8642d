"""Which facts become current, or stop being so, when entries go or come back."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any

from wamp_py.memory.call import Call
from wamp_py.memory.core import MemoryCore
from wamp_py.memory.values.entry import Entry


@asynccontextmanager
async def consequences(
    memory: MemoryCore, entries: Sequence[Entry]
) -> AsyncIterator[dict[str, Any]]:
    """Once the block has ended, the dictionary holds those facts' texts."""
    before = await memory.history.resting_on(Call(), entries)
    told: dict[str, Any] = {"current_again": [], "replaced_again": []}
    yield told
    after = await memory.history.as_now(Call(), before)
    for was in before:
        now = after.get(was.ref)
        if now and not now.binned_by and bool(now.superseded_by) != bool(was.superseded_by):
            told["replaced_again" if now.superseded_by else "current_again"].append(now.text)
