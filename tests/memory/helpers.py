"""What the tests of memory share."""

import json

from wamp_py.memory.call import Call, Caller
from wamp_py.memory.record_checks import checked
from wamp_py.memory.values import records
from wamp_py.memory.values.entry import NewEntry

PERSON, AGENT = Call(), Call(Caller("tool"))


async def record(memory, text, supersedes=None, call=PERSON, **fields):
    return (await memory.entries.record(call, NewEntry(text, **fields), supersedes)).entry


async def texts(memory, call=PERSON):
    return [entry.text for entry in await memory.listing.all(call)]


async def related(memory, entry, call=PERSON):
    found = await memory.relations.follow(call, entry.id, direction="both")
    return [each.entry.text for each in found]


def is_stored(storage, word):
    return any(word in data for data in [*storage.records.values(), *storage.segments.values()])


async def states_of(memory, keys=None):
    """As another device would receive them."""
    states = await memory.replica.states(await memory.replica.keys() if keys is None else keys)
    written = json.dumps([records.to_json(state) for state in states])
    return [records.from_json(checked(each)) for each in json.loads(written)]


async def send(source, target):
    return await target.replica.merge(PERSON, await states_of(source))
