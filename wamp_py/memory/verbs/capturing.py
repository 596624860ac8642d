"""Storing the turns of a conversation that is going on, each once and for all."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from itertools import count, islice, takewhile

import numpy as np

from wamp_py.errors import PermissionDenied
from wamp_py.memory.call import Call
from wamp_py.memory.clock import DAY_MS
from wamp_py.memory.criteria import Criteria
from wamp_py.memory.index.columns import digest
from wamp_py.memory.index.space_index import SpaceIndex
from wamp_py.memory.limits import LATEST_MS
from wamp_py.memory.search.embedding import try_embed
from wamp_py.memory.store import entries, marks, places, spaces
from wamp_py.memory.store.ledger import Ledger
from wamp_py.memory.store.plan import Plan
from wamp_py.memory.store.view import View
from wamp_py.memory.values.entry import Entry, NewEntry, id_on
from wamp_py.memory.values.mark import Reach
from wamp_py.memory.values.repeats import plain_text
from wamp_py.memory.values.turns import (
    CAPTURED,
    KEEP_TURNS,
    KEY_LENGTH,
    TURN_DAYS,
    Held,
    Sent,
    Turn,
    id_ending,
    turn_keys,
)
from wamp_py.memory.verbs.entries import ids_of
from wamp_py.memory.verbs.recording import add_entries
from wamp_py.ports import Model
from wamp_py.ranking.arrays import Mask


class Capturing:
    def __init__(self, ledger: Ledger, model: Model) -> None:
        self._ledger = ledger
        self._model = model

    async def __call__(
        self,
        call: Call,
        turns: Sequence[Turn],
        session: str | None,
        *,
        embed: bool = True,
        sent: Sent | None = None,
        refused: Collection[str] = (),
        is_latest: bool = False,
    ) -> list[Entry]:
        """Store those that the space has never held, and return them.

        Without a `session` they join that of a turn that is known, or else begin one. The turns
        whose keys are `refused` stay out. With `is_latest`, the person has just said this, so it is
        new unless it is also the last thing that they said.
        """
        unseen_in = partial(
            _unseen, turns=turns, session=session, sent=sent, refused=refused, is_latest=is_latest
        )
        embeddings = {}
        if embed:
            unseen, *_ = await self._ledger.read(call, unseen_in)
            texts = [turn.text for turn in unseen.values()]
            made = (await try_embed(self._model, texts))[0] if texts else ()
            embeddings = dict(zip(texts, made, strict=True))

        async def write(plan: Plan) -> tuple[list[Entry], bool]:
            unseen, joined, times = await unseen_in(plan)
            # Within one millisecond ids go by the place in their call, so each call takes its own.
            said_at = next(
                at for at in count(min(plan.now, call.began or plan.now)) if at not in times
            )
            new = [
                replace(
                    _draft(turn, joined).to_entry(call, said_at),
                    id=id_on(said_at, ending),
                    embedding=embeddings.get(turn.text),
                    origin=sent.origin if sent else None,
                    source=sent.address if sent else None,
                )
                for ending, turn in islice(unseen.items(), plan.portion)
            ]
            return await add_entries(plan, new), len(unseen) > len(new)

        async def replay(view: View, note: tuple[list[str], bool]) -> tuple[list[Entry], bool]:
            return await view.entries(note[0]), note[1]

        stored: list[Entry] = []
        for portion in count():
            some, has_more = await self._ledger.write(
                call.step(str(portion)),
                write,
                note=lambda done: [ids_of(done[0]), done[1]],
                replay=replay,
            )
            stored += some
            if not has_more:
                break
        return stored

    async def count(self, call: Call, until: int = LATEST_MS) -> int:
        """How many captured turns of all spaces `erase` would take, up to that time."""

        async def read(view: View) -> int:
            indexes = [
                await view.index(space=space)
                for space in await spaces.with_work(view, "turns", until)
            ]
            return sum(int(np.count_nonzero(_erasable(index, 0, until))) for index in indexes)

        return await self._ledger.read(call, read)

    async def erase(self, call: Call, since: int) -> None:
        """The person forgets the turns that were captured from then on, in every space."""
        await self._remove(call, since, LATEST_MS, forgotten=True)

    async def expire(self) -> None:
        """Erase those that are older than the person wants them kept."""

        async def read(view: View) -> int | None:
            days = await view.setting(TURN_DAYS)
            return view.now - days * DAY_MS if days else None

        if until := await self._ledger.read(Call(), read):
            await self._remove(Call(), 0, until, forgotten=False)

    async def _remove(self, call: Call, since: int, until: int, *, forgotten: bool) -> None:
        async def write(plan: Plan) -> bool:
            room = plan.portion
            for space in await spaces.with_work(plan, "turns", until):
                index = await plan.index(space=space)
                due = index.ids_of(np.flatnonzero(_erasable(index, since, until))[:room])
                if due:
                    reach: Reach = "erases" if forgotten else "sweeps"
                    await entries.erase(
                        plan, await plan.entries(due, space), reach, forgotten=forgotten
                    )
                if not (room := room - len(due)):
                    return True
            return False

        portions = 0
        while await self._ledger.write(call.step(str(portions)), write, any_format=True):
            portions += 1


def _erasable(index: SpaceIndex, since: int, until: int) -> Mask:
    """Pinning a turn keeps it."""
    columns = index.columns
    within = (since <= columns["created"]) & (columns["created"] <= until)
    erasable: Mask = columns["live"] & index.captured() & within & ~columns["pinned"]
    return erasable


def _draft(turn: Turn, session: str) -> NewEntry:
    tags, metadata = [CAPTURED, turn.role], {"role": turn.role}
    return NewEntry(turn.text, tags, type=CAPTURED, metadata=metadata, session=session)


async def _unseen(
    view: View,
    turns: Sequence[Turn],
    session: str | None,
    sent: Sent | None,
    refused: Collection[str],
    is_latest: bool,
) -> tuple[dict[str, Turn], str, set[int]]:
    """The turns to store, by the endings of their ids, their session, and its times so far."""
    if await view.setting(KEEP_TURNS) is False:
        raise PermissionDenied(
            "The person has turned off the keeping of conversations. "
            "They can turn it on under Privacy in the memory panel."
        )
    index = await view.index()
    sessions = index.columns["session"]
    among = sessions == digest(session) if session else sessions != 0
    rows = np.flatnonzero(among & index.columns["live"])
    columns = (index.columns[name][rows].tolist() for name in ("position", "created"))
    held = {each.key: each for each in map(Held, index.ids_of(rows), *columns)}
    asked = rows[index.admitted(view, Criteria(tags=("user",)))[rows]] if session else rows[:0]
    prompts = {id_[-KEY_LENGTH:] for id_ in index.ids_of(asked)}
    last = max((held[key] for key in prompts), key=lambda each: each.position, default=None)
    keys = turn_keys(sent.id if sent else session, turns, held, last if is_latest else None)
    missing = [key for key in keys if key not in held and key not in refused]
    new = set(missing) - await _gone(view, missing) if missing else set()
    if not session:
        latest = await view.entries([held[key].id for key in keys if key in held][-1:])
        session = (latest and latest[0].session) or f"{CAPTURED}:{next(iter(keys), '')}"
    last_known = max((place for place, key in enumerate(keys) if key not in new), default=-1)
    if new and last and last_known >= 0 and keys[last_known] in prompts - {last.key}:
        # The reply to other words than the person's last does not follow those.
        [said] = await view.entries([last.id])
        if plain_text(said.text) != plain_text(turns[last_known].text):
            last_known += len([*takewhile(lambda t: t.role != "user", turns[last_known + 1 :])])
    unseen = {
        id_ending(place, key, is_at_end=place > last_known): turns[place]
        for place, key in enumerate(keys)
        if key in new
    }
    return unseen, session, {each.created for each in held.values()}


async def _gone(view: View, keys: Collection[str]) -> set[str]:
    """Those of turns that were here, and have been erased, binned or moved."""
    space = view.call.space
    ids = [*await marks.erased_ids(view, space, keys), *await places.ids_away(view, space)]
    return {id_[-KEY_LENGTH:] for id_ in ids}.intersection(keys)
