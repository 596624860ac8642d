"""provideContext, second half: how new entries meet what the same agent wrote before.

Only that origin's and agent's own entries are compared, so a site that may write but not read
cannot learn what else is remembered by seeing what counts as a duplicate.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from wamp_py.memory import limits
from wamp_py.memory.call import Call
from wamp_py.memory.core import MemoryCore
from wamp_py.memory.criteria import Criteria
from wamp_py.memory.values.entry import Entry
from wamp_py.memory.values.repeats import is_repeat, plain_text
from wamp_py.provider.provision import Provision


async def merge_in(
    memory: MemoryCore, call: Call, provision: Provision, entries: Sequence[Entry]
) -> int:
    """Stores the entries. Returns how many of them were there already."""
    by_this_agent = Criteria(origin=call.caller.origin, agent=provision.context["agentId"])
    replaces = _is_the_apps if provision.options.get("mergeStrategy") == "replace" else None
    return await memory.entries.fold_in(
        call, entries, by_this_agent, lambda stored: _fold(provision, stored, entries), replaces
    )


def _is_the_apps(entry: Entry) -> bool:
    """What the person has since corrected or pinned is no longer the app's to replace."""
    return "person" not in (entry.writer, entry.lineage.changed_by)


def _fold(provision: Provision, stored: Sequence[Entry], entries: Sequence[Entry]) -> list[Entry]:
    """The stored entries and then the new ones, each duplicate joined to its twin."""
    result = {entry.id: entry for entry in stored}
    ids_by_text: dict[str, list[str]] = {}
    for entry in stored:
        ids_by_text.setdefault(plain_text(entry.text), []).append(entry.id)

    # People repeat themselves in a conversation, and each "yes" is a turn of its own.
    may_repeat = provision.is_conversation and "allowDuplicates" not in provision.options
    for entry in entries:
        ids = ids_by_text.setdefault(plain_text(entry.text), [])
        twin = next((result[id_] for id_ in ids if _repeats(provision, result[id_], entry)), None)
        if twin:
            result[twin.id] = _joined(provision, twin, entry)
            continue
        result[entry.id] = entry
        if not may_repeat:
            ids.append(entry.id)
    return list(result.values())


def _repeats(provision: Provision, old: Entry, new: Entry) -> bool:
    """Of two entries with the same text."""
    options = provision.options
    if options.get("allowDuplicates"):
        return False
    stated: dict[str, Any] = {"metadata": new.metadata}
    if "allowDuplicates" in options or options.get("mergeStrategy") in ("merge", "augment"):
        stated = {}
    elif provision.is_conversation:  # only if the turn was sent again
        stated = {"session": new.session, "created": new.created}
    return is_repeat(old, new.text, stated)


def _joined(provision: Provision, old: Entry, new: Entry) -> Entry:
    """With the tags of both and the longer life. Only `merge` overwrites anything."""
    overwrites = provision.options.get("mergeStrategy") == "merge"
    weaker, stronger = (old, new) if overwrites else (new, old)
    metadata = {**(weaker.metadata or {}), **(stronger.metadata or {})}
    lasting = max(old, new, key=lambda entry: (entry.tab is None, entry.expires or math.inf))
    return replace(
        old,
        tags=limits.check_tags([*old.tags, *new.tags]),
        pinned=old.pinned or new.pinned,
        tab=lasting.tab,
        expires=lasting.expires,
        source=stronger.source,
        metadata=limits.check_metadata(metadata) if metadata else old.metadata,
        extra={**weaker.extra, **stronger.extra},
    )
