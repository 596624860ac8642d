"""A turn that was found, with the turns that it needs in order to be read rightly."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from wamp_py.language.own_words import is_role_play
from wamp_py.loop.fitting import role_of
from wamp_py.memory.call import Call
from wamp_py.memory.core import MemoryCore
from wamp_py.memory.values.entry import Entry, Ref
from wamp_py.memory.values.turns import stood_before
from wamp_py.memory.verbs.recall import Hit

# How far to look for the start of a role play, and for the last reply.
TURNS_BEFORE, TURNS_AFTER = 100, 30


async def exchanges_of(
    memory: MemoryCore, call: Call, hits: Sequence[Hit], most: int
) -> list[list[Hit]]:
    """The hits with the turns that belong to them, each turn once, until there are `most`."""
    found = {hit.entry.ref: hit for hit in hits}
    exchanges: list[dict[Ref, Entry]] = []
    for hit in hits:
        turns = {turn.ref: turn for turn in await _exchange_of(memory, call, hit.entry)}
        found = {ref: Hit(turn, hit.relevance) for ref, turn in turns.items()} | found
        if joined := next((each for each in exchanges if each.keys() & turns), None):
            joined |= turns
        elif sum(map(len, exchanges)) < most:
            exchanges.append(turns)
    return [[found[t.ref] for t in sorted(each.values(), key=_when)] for each in exchanges]


def _when(turn: Entry) -> tuple[int, int]:
    return turn.created, turn.position or 0


async def _exchange_of(memory: MemoryCore, call: Call, said: Entry) -> list[Entry]:
    """A turn of the person's, after the one that began its role play and before its last reply."""
    if role_of(said) != "user":
        return [said]
    earlier, later = await memory.listing.around(
        replace(call, space=said.space), said, TURNS_BEFORE, TURNS_AFTER
    )
    play: list[Entry] = []
    for turn in earlier:
        if role_of(turn) == "user":
            play = (play or [turn]) if is_role_play(turn.text, was=bool(play)) else []
    replies = [*takewhile(lambda turn: role_of(turn) != "user", later)]
    own = [reply for reply in replies if not stood_before(reply, replies[0])]
    return [*(play if is_role_play(said.text, was=True) else ()), said, *own[-1:]]
