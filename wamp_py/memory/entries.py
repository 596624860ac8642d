"""Writing entries: record, revise, forget, and their bulk forms."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from wamp_py.errors import Conflict, InvalidInput
from wamp_py.memory import bundles, limits, schema
from wamp_py.memory.bin import forget
from wamp_py.memory.bundles import Bundle
from wamp_py.memory.call import Call
from wamp_py.memory.embedding import try_embed
from wamp_py.memory.entry import DEFAULT_TYPE, Draft, Entry
from wamp_py.memory.history import predecessors, replay_entry, revise
from wamp_py.memory.ledger import Ledger
from wamp_py.memory.recording import add_entries, close_to, supersede, with_same_text
from wamp_py.memory.schema import RELATIONS, REVISIONS
from wamp_py.memory.view import Plan, View
from wamp_py.ports import Model


class Recorded(NamedTuple):
    entry: Entry
    duplicate: bool = False  # `entry` was there already
    similar: Sequence[tuple[Entry, float]] = ()
    degraded: str | None = None


class Entries:
    def __init__(self, ledger: Ledger, model: Model) -> None:
        self._ledger = ledger
        self._model = model

    async def prepare(
        self, call: Call, drafts: Sequence[Draft], *, embed: bool = True
    ) -> tuple[list[Entry], str | None]:
        """Checked and embedded, ready for `add_entries`; and why they lack vectors, if they do."""
        entries = [draft.to_entry(call) for draft in drafts]
        if not embed:
            return entries, None
        embeddings, reason = await try_embed(self._model, [entry.text for entry in entries])
        pairs = zip(entries, embeddings, strict=True)
        degraded = (
            reason and f"Stored, but found only by keyword until the model is ready. {reason}"
        )
        return [replace(entry, embedding=embedding) for entry, embedding in pairs], degraded

    async def record(self, call: Call, draft: Draft, supersedes: str | None = None) -> Recorded:
        """A text that is already current is not stored twice; it gains the new tags and pin."""
        (new,), degraded = await self.prepare(call, [draft])

        async def write(plan: Plan) -> Recorded:
            twins = await with_same_text(plan, new)
            twin = next((each for each in twins if _adds_nothing(draft, each)), None)
            entry = twin or new
            changes: dict[str, Any] = {
                "tags": limits.check_tags([*entry.tags, *new.tags]),
                "pinned": entry.pinned or new.pinned,
                # What was to pass with a tab or a date is now meant to stay.
                **(
                    {"tab": new.tab, "expires": new.expires} if not (new.tab or new.expires) else {}
                ),
            }
            if supersedes and supersedes != entry.id:
                await supersede(plan, supersedes, entry, new.created)
                changes["supersedes"] = tuple(dict.fromkeys([*entry.supersedes, supersedes]))
            if not twin:
                (entry,) = await add_entries(plan, [replace(new, **changes)])
            elif replace(twin, **changes) != twin:
                entry = await revise(plan, twin, **changes)
            similar = await close_to(plan, replace(entry, embedding=new.embedding))
            return Recorded(entry, twin is not None, similar, degraded)

        async def replay(view: View, entry_id: str) -> Recorded:
            return Recorded(await view.entry(entry_id))

        return await self._ledger.write(call, write, note=lambda done: done.entry.id, replay=replay)

    async def record_many(
        self, call: Call, drafts: Sequence[Draft], *, embed: bool = True
    ) -> list[Entry]:
        """All or none, and each a new entry. Without `embed`, vectors come in the background."""
        entries, _ = await self.prepare(call, drafts, embed=embed)
        return await self._ledger.write(
            call, lambda plan: add_entries(plan, entries), note=_ids, replay=View.entries
        )

    async def revise(
        self,
        call: Call,
        entry_id: str,
        expected_version: int | None,
        *,
        text: str | None = None,
        append: str | None = None,
        tags: Sequence[str] | None = None,
        pinned: bool | None = None,
    ) -> Entry:
        """What is not given is kept. On another version, raises Conflict with the entry."""
        if text is not None and append is not None:
            raise InvalidInput("Give either text, which replaces, or append, which adds; not both.")
        changes: dict[str, Any] = {}
        if tags is not None:
            changes["tags"] = limits.check_tags(tags)
        if pinned is not None:
            changes["pinned"] = pinned
        if not changes and text is None and append is None:
            raise InvalidInput("There is nothing to change. Give text, append, tags or pinned.")

        def text_after(entry: Entry) -> str:
            if append is None:
                return entry.text if text is None else limits.check_text(text)
            return limits.check_text(f"{entry.text}\n{limits.check_text(append)}")

        # Embedding is slow, so it comes before the write, and only for a write that may succeed.
        embedded, embedding = None, None
        if text is not None or append is not None:
            seen = await self._ledger.read(call, lambda view: view.entry(entry_id))
            if expected_version in (None, seen.version) and text_after(seen) != seen.text:
                embedded = text_after(seen)
                (embedding,), _ = await try_embed(self._model, [embedded])

        async def write(plan: Plan) -> Entry:
            entry = _expect(await plan.entry(entry_id), expected_version)
            vector = {"embedding": embedding} if text_after(entry) == embedded else {}
            return await revise(plan, entry, text=text_after(entry), **changes, **vector)

        return await self._ledger.write(call, write, note=lambda e: e.id, replay=replay_entry)

    async def retag(
        self, call: Call, ids: Sequence[str], add: Sequence[str] = (), remove: Sequence[str] = ()
    ) -> int:
        """Returns how many entries changed."""
        added = limits.check_tags(add)
        unwanted = {tag.casefold() for tag in limits.check_tags(remove)}

        async def write(plan: Plan) -> int:
            changed = 0
            for entry in await plan.visible(ids):
                kept = [tag for tag in entry.tags if tag.casefold() not in unwanted]
                if (tags := limits.check_tags([*kept, *added])) != entry.tags:
                    await revise(plan, entry, tags=tags)
                    changed += 1
            return changed

        return await self._ledger.write(call, write)

    async def move(self, call: Call, ids: Sequence[str], space: str) -> int:
        """History moves along. A relation to an entry left behind rests until they meet again."""
        pk = schema.partition(limits.check_name(space, "A space's id"))

        async def write(plan: Plan) -> int:
            chosen = await plan.visible(ids) if space != call.space else []
            moving = chosen + await predecessors(plan, chosen)
            if await plan.entries(_ids(moving), space):
                raise Conflict("That space already holds one of these entries. Nothing was moved.")
            for entry in moving:
                bundle = await bundles.gather(plan, entry)
                bundles.lift(plan, bundle)
                await plan.put_entry(replace(entry, space=space))
                for table, items in ((REVISIONS, bundle.revisions), (RELATIONS, bundle.relations)):
                    for item in items:
                        plan.put(table, item | {"pk": {"S": pk}})
            return len(chosen)

        return await self._ledger.write(call, write)

    async def forget(self, call: Call, entry_id: str, expected_version: int | None = None) -> None:
        async def write(plan: Plan) -> None:
            await forget(plan, [_expect(await plan.entry(entry_id), expected_version)])

        await self._ledger.write(call, write)

    async def forget_many(self, call: Call, ids: Sequence[str]) -> list[Bundle]:
        """Returns what `put_back` needs to undo it. Ids that are already gone are passed over."""

        async def write(plan: Plan) -> list[Bundle]:
            return await forget(plan, await plan.visible(list(dict.fromkeys(ids))))

        return await self._ledger.write(call, write, note=lambda _: [])

    async def put_back(self, call: Call, forgotten: Sequence[Bundle]) -> list[Entry]:
        return await self._ledger.write(
            call, lambda plan: bundles.put_back(plan, forgotten), note=_ids, replay=View.entries
        )


def _adds_nothing(draft: Draft, twin: Entry) -> bool:
    return (
        draft.created in (None, twin.created)
        and draft.source in (None, twin.source)
        and draft.type in (DEFAULT_TYPE, twin.type)
        and (not draft.metadata or draft.metadata == twin.metadata)
    )


def _ids(entries: Sequence[Entry]) -> list[str]:
    return [entry.id for entry in entries]


def _expect(entry: Entry, version: int | None) -> Entry:
    if version not in (None, entry.version):
        raise Conflict(
            f"The entry is now at version {entry.version}, not {version}: someone else changed it. "
            "Read `current`, and if your change still applies, send it with that version.",
            entry,
        )
    return entry
