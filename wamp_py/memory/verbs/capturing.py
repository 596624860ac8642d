"""Storing the turns of a conversation that is going on, each once and for all."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from wamp_py.memory.call import Call
from wamp_py.memory.search.columns import digest
from wamp_py.memory.search.embedding import try_embed
from wamp_py.memory.store import marks, places
from wamp_py.memory.store.ledger import Ledger
from wamp_py.memory.store.plan import Plan
from wamp_py.memory.store.view import View
from wamp_py.memory.values.entry import Entry, NewEntry, id_on
from wamp_py.memory.values.turns import CAPTURED, KEY_LENGTH, Turn, turn_keys
from wamp_py.memory.verbs.entries import ids_of
from wamp_py.memory.verbs.recording import add_entries
from wamp_py.ports import Model


class Capturing:
    def __init__(self, ledger: Ledger, model: Model) -> None:
        self._ledger = ledger
        self._model = model

    async def __call__(
        self, call: Call, turns: Sequence[Turn], session: str | None, *, embed: bool = True
    ) -> list[Entry]:
        """Store those that the space has never held, and return them.

        Without a `session` they join that of a turn that is known, or else begin one.
        """
        keyed = dict(zip(turn_keys(session, turns), turns, strict=True))
        embeddings = {}
        if embed:
            keys, _ = await self._ledger.read(call, lambda view: _unseen(view, keyed, session))
            texts = [keyed[key].text for key in keys]
            made = (await try_embed(self._model, texts))[0] if texts else ()
            embeddings = dict(zip(keys, made, strict=True))

        async def write(plan: Plan) -> list[Entry]:
            keys, joined = await _unseen(plan, keyed, session)
            new = [
                replace(
                    _draft(keyed[key], joined).to_entry(call, plan.now),
                    id=id_on(plan.now, f"{place:06x}{key}"),
                    embedding=embeddings.get(key),
                )
                for place, key in enumerate(keys)
            ]
            return await add_entries(plan, new)

        return await self._ledger.write(call, write, note=ids_of, replay=View.entries)


def _draft(turn: Turn, session: str) -> NewEntry:
    tags, metadata = [CAPTURED, turn.role], {"role": turn.role}
    return NewEntry(turn.text, tags, type=CAPTURED, metadata=metadata, session=session)


async def _unseen(
    view: View, keyed: Mapping[str, Turn], session: str | None
) -> tuple[list[str], str]:
    """The keys of the turns to store, and the session that they belong to."""
    index = await view.index()
    sessions = index.columns["session"]
    among = sessions == digest(session) if session else sessions != 0
    ids = index.ids_of(np.flatnonzero(among & index.columns["live"]))
    held = {key: id_ for id_ in ids if (key := id_[-KEY_LENGTH:]) in keyed}
    missing = [key for key in keyed if key not in held]
    gone = await _gone(view, missing) if missing else set()
    if not session:
        latest = await view.entries([held[key] for key in keyed if key in held][-1:])
        session = (latest and latest[0].session) or f"{CAPTURED}:{next(iter(keyed), '')}"
    return [key for key in missing if key not in gone], session


async def _gone(view: View, keys: Collection[str]) -> set[str]:
    """Those of turns that were here, and have been erased, binned or moved."""
    space = view.call.space
    ids = [*await marks.erased_ids(view, space), *await places.ids_away(view, space)]
    return {id_[-KEY_LENGTH:] for id_ in ids}.intersection(keys)
