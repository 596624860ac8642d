"""provideContext, second half: how new entries meet what the same agent wrote before.

Only that origin's and agent's own entries are compared, so a site that may write but not read
cannot learn what else is remembered by seeing what counts as a duplicate.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from wamp_py.memory import limits
from wamp_py.memory.bin import forget
from wamp_py.memory.columns import plain_text
from wamp_py.memory.entry import Entry
from wamp_py.memory.filters import Filter
from wamp_py.memory.history import revise
from wamp_py.memory.recording import add_entries
from wamp_py.memory.view import Plan
from wamp_py.provider.provision import Provision


async def merge_in(plan: Plan, provision: Provision, entries: Sequence[Entry]) -> int:
    """Plans the write. Returns how many of the entries were there already."""
    strategy = provision.options.get("mergeStrategy", "append")
    index = await plan.index()
    by_this_agent = Filter(origin=plan.call.caller.origin, agent=provision.context["agentId"])
    own = index.admitted(plan.call, by_this_agent)

    if strategy == "replace":
        earlier = await plan.entries(index.ids_of(np.flatnonzero(own)))
        # What the person has since corrected or pinned is no longer the app's to replace.
        await forget(plan, [entry for entry in earlier if entry.editor != "person"])
        stored = []
    else:
        same_text = (id_ for entry in entries for id_ in index.with_text(entry.text, own))
        stored = await plan.entries(list(dict.fromkeys(same_text)))

    before = {entry.id: entry for entry in stored}
    after = _fold(provision, stored, entries)
    await add_entries(plan, [entry for entry in after if entry.id not in before])
    for entry in after:
        if before.get(entry.id, entry) != entry:
            await revise(plan, before[entry.id], **_joined_attributes(entry))
    return len(stored) + len(entries) - len(after)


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
    if "allowDuplicates" in options:
        return not options["allowDuplicates"]
    if options.get("mergeStrategy") in ("merge", "augment"):
        return True
    if provision.is_conversation:
        return (old.session, old.created) == (new.session, new.created)  # the turn was sent again
    return (old.metadata or None) == (new.metadata or None)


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


def _joined_attributes(entry: Entry) -> dict[str, Any]:
    names = ("tags", "pinned", "tab", "expires", "source", "metadata", "extra")
    return {name: getattr(entry, name) for name in names}
