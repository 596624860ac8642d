"""Turns drafts from other products into entries, unless the space has them already."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wamp_py.memory.bundles import forgotten_partition
from wamp_py.memory.columns import digest, plain_text
from wamp_py.memory.entry import DEFAULT_TYPE, Entry, id_on
from wamp_py.memory.filters import Filter
from wamp_py.memory.schema import META
from wamp_py.memory.view import View
from wamp_py.transfer.findings import Draft
from wamp_py.transfer.merging import add_entry
from wamp_py.transfer.reading import KEY_LENGTH
from wamp_py.transfer.report import ALREADY_HERE
from wamp_py.transfer.step import Step


@dataclass
class Arrivals:
    """An imported entry's id ends in its draft's key, so it is known again even once edited."""

    now: int  # the date of drafts that have none
    by_key: dict[str, str]
    by_text: dict[int, list[tuple[int, str]]]  # by the text's digest: dates and ids
    forgotten: set[str]

    @classmethod
    async def at(cls, view: View, now: int) -> "Arrivals":
        """The call's space as it is before the import."""
        index = await view.index()
        rows = np.flatnonzero(index.admitted(view.call, Filter(superseded=True)))
        ids = index.ids_of(rows)
        by_text: dict[int, list[tuple[int, str]]] = {}
        texts, dates = (index.columns[name][rows].tolist() for name in ("text", "created"))
        for text, created, entry_id in zip(texts, dates, ids, strict=True):
            by_text.setdefault(text, []).append((created, entry_id))
        marks = view.query(META, forgotten_partition(view.call.space))
        forgotten = {mark["sk"]["S"][-KEY_LENGTH:] async for mark in marks}
        return cls(now, {each[-KEY_LENGTH:]: each for each in ids}, by_text, forgotten)

    async def merge(self, step: Step, drafts: Sequence[Draft]) -> dict[str, str]:
        """Returns the id that each draft now has, by its key; none for one that is left out."""
        ids = {}
        for draft in drafts:
            if twin := self._twin(draft):
                step.skip(ALREADY_HERE)
                ids[draft.key] = twin
                continue
            entry = self._entry(draft, step.plan.call.space)
            if draft.key not in self.forgotten or step.admits_forgotten(entry):
                await add_entry(step, entry)
                ids[draft.key] = entry.id
        return ids

    def _twin(self, draft: Draft) -> str | None:
        if draft.key in self.by_key or not self.by_text:
            return self.by_key.get(draft.key)
        same_text = self.by_text.get(digest(plain_text(draft.text)), ())
        return next((id_ for created, id_ in same_text if draft.created in (None, created)), None)

    def _entry(self, draft: Draft, space: str) -> Entry:
        created = self.now if draft.created is None else draft.created
        return Entry(
            # Entries of one date stay in the file's order.
            id=id_on(created, f"{draft.number:06x}{draft.key}"),
            space=space,
            text=draft.text,
            created=created,
            updated=max(created, draft.updated or created),
            author="import",
            editor="import",
            tags=tuple(draft.tags),
            pinned=draft.pinned,
            type=draft.type or DEFAULT_TYPE,
            source=draft.source,
            metadata=draft.metadata or None,
            session=draft.session,
            position=draft.position,
        )
