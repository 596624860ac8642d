"""Tells which turns said something that has been superseded or corrected since."""

from collections.abc import Sequence
from dataclasses import replace

from wamp_py.language.sentences import sentences
from wamp_py.learning.facts import sources_of
from wamp_py.learning.matching import gist
from wamp_py.learning.review import home_of
from wamp_py.learning.statements import MAX_FACT, statements
from wamp_py.memory.call import Call
from wamp_py.memory.core import MemoryCore
from wamp_py.memory.values.entry import Entry, Ref


async def outdated(memory: MemoryCore, call: Call, turns: Sequence[Entry]) -> dict[Ref, str]:
    """By turn, the id of what holds now. A fact was learnt from it, or it has the fact's words."""
    found = {}
    for space in {each for turn in turns for each in (turn.space, home_of(turn.space))}:
        since = min(turn.created for turn in turns)
        changes = await memory.history.changes(replace(call, space=space), since, MAX_FACT)
        for turn in turns if changes else ():
            said = set(map(gist, [*sentences(turn.text), *statements(turn.text)]))
            for before, at, now, text in changes:
                was = gist(before.text)
                is_source = turn.id in sources_of(before) or was in said
                if is_source and turn.created < at and not (text and gist(text) in {was, *said}):
                    found[turn.ref] = now
    return found
