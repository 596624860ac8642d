"""Turns drafts from other products into entries, unless the space has them already."""

from collections.abc import Sequence

from wamp_py.memory.imports.step import Inventory, Step
from wamp_py.memory.values.entry import DEFAULT_TYPE, Entry, id_on
from wamp_py.memory.values.repeats import is_repeat
from wamp_py.memory.values.versions import EntryState
from wamp_py.transfer.findings import Draft
from wamp_py.transfer.reading import KEY_LENGTH


class Arrivals:
    """An imported entry's id ends in its draft's key, so it is known again even once edited."""

    def __init__(self, before: Inventory, now: int) -> None:
        self._before = before
        self._now = now  # the date of drafts that have none
        self._by_key = {id_[-KEY_LENGTH:]: id_ for id_ in (*before.moved, *before.ids)}
        self._forgotten = {id_[-KEY_LENGTH:]: id_ for id_ in before.forgotten}

    async def merge(self, step: Step, drafts: Sequence[Draft]) -> dict[str, str]:
        """Returns the id that each draft now has, by its key; none for one that is left out."""
        ids, new = {}, []
        for draft in drafts:
            if twin := await self._twin(step, draft):
                step.is_here(twin)
                ids[draft.key] = twin
                continue
            entry = self._entry(draft, step.space)
            if draft.key not in self._forgotten or step.admits_forgotten(entry):
                new.append(EntryState(entry))
                ids[draft.key] = entry.id
        await step.add(new)
        return ids

    async def _twin(self, step: Step, draft: Draft) -> str | None:
        if draft.key in self._by_key:
            return self._by_key[draft.key]
        stated = {} if draft.created is None else {"created": draft.created}
        same_text = self._before.with_text(draft.text)
        stored = (await step.find(same_text)).values() if same_text else ()
        return next((each.id for each in stored if is_repeat(each, draft.text, stated)), None)

    def _entry(self, draft: Draft, space: str) -> Entry:
        created = self._now if draft.created is None else draft.created
        return Entry(
            # Entries of one date stay in the file's order. One in the bin is not made twice.
            id=self._forgotten.get(draft.key) or id_on(created, f"{draft.number:06x}{draft.key}"),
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
