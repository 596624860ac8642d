"""The marks of what has been erased. They stay for good, so many share one item of `app_meta`."""

import json
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any, cast

from wamp_py.memory.changes import MarkChange
from wamp_py.memory.store import schema
from wamp_py.memory.store.items import json_value
from wamp_py.memory.store.plan import Plan
from wamp_py.memory.store.schema import META, Item
from wamp_py.memory.store.view import View
from wamp_py.memory.values import clocks
from wamp_py.memory.values.entry import Ref
from wamp_py.memory.values.mark import Mark, Subject
from wamp_py.memory.values.merge import Key, join, key_of

BUCKETS = 256  # for each home
FEW_ENDINGS = 20  # searching a bucket's text for more takes longer than parsing it
HOMES = "homes"  # a partition that lists the homes with marks, since their spaces may be gone
PUBLISHED = "marks_published"  # a setting: other devices may have the marks made by this time


async def find(view: View, keys: Iterable[Key]) -> dict[Key, Mark]:
    found = {}
    for home, wanted in _by_home(keys).items():
        buckets = await _buckets(view, home, wanted)
        for key in wanted:
            if written := buckets.get(_bucket_of(key), {}).get(_name(key)):
                found[key] = clocks.mark_from(*key, *written)
    return found


async def put(plan: Plan, marks: Iterable[Mark]) -> None:
    """Each is joined to the mark that is there."""
    given = {key_of(mark): mark for mark in marks}
    stored = await find(plan, given)
    joined = {
        key: cast("Mark", join(stored[key], mark)) if key in stored else mark
        for key, mark in given.items()
    }
    changed = {key: mark for key, mark in joined.items() if mark != stored.get(key)}
    await _write(plan, changed)
    plan.changes += map(MarkChange, changed.values())
    # A fact that arrived before this mark took its successor for one that was still to come.
    plan.broken_chains.update(ref for mark in changed.values() for ref in mark.predecessors)


async def withdraw(plan: Plan, keys: Iterable[Key]) -> None:
    """Only for marks that no other copy can have seen."""
    await _write(plan, dict.fromkeys(keys))


async def homes(view: View) -> list[str]:
    return [item["sk"]["S"] for item in await view.all(META, HOMES)]


async def of_home(view: View, home: str) -> list[Mark]:
    """Also those of things that have been brought back since."""
    return [
        clocks.mark_from(cast("Subject", subject), Ref(home, id_), *written)
        for item in await view.all(META, _partition(home))
        for name, written in _contents(item).items()
        for subject, _, id_ in [name.partition(":")]
    ]


async def erased_ids(view: View, home: str, endings: Collection[str]) -> list[str]:
    """Of entries that have a mark: at least those that end so. It parses few of the buckets."""
    items = await view.all(META, _partition(home))
    if len(endings) <= FEW_ENDINGS:
        items = [item for item in items if any(each in item["value"]["S"] for each in endings)]
    names = (name for item in items for name in _contents(item))
    return [name.removeprefix("entry:") for name in names if name.startswith("entry:")]


async def _write(plan: Plan, marks: Mapping[Key, Mark | None]) -> None:
    for home, keys in _by_home(marks).items():
        buckets = await _buckets(plan, home, keys)
        for key in keys:
            bucket = buckets.setdefault(_bucket_of(key), {})
            if mark := marks[key]:
                bucket[_name(key)] = [mark.at, clocks.of_mark(mark)]
            else:
                bucket.pop(_name(key), None)
        for name, bucket in buckets.items():
            plan.put(META, schema.key(_partition(home), name) | {"value": json_value(bucket)})
        if not await plan.get(META, HOMES, home):
            plan.put(META, schema.key(HOMES, home))


async def _buckets(view: View, home: str, keys: Iterable[Key]) -> dict[str, dict[str, Any]]:
    items = await view.get_many(META, _partition(home), sorted(set(map(_bucket_of, keys))))
    return {name: _contents(item) for name, item in items.items()}


def _contents(item: Item) -> dict[str, Any]:
    return dict(json.loads(item["value"]["S"]))


def _by_home(keys: Iterable[Key]) -> dict[str, list[Key]]:
    grouped = defaultdict(list)
    for key in keys:
        grouped[key[1].home].append(key)
    return grouped


def _partition(home: str) -> str:
    return f"marks#{home}"


def _name(key: Key) -> str:
    return f"{key[0]}:{key[1].id}"


def _bucket_of(key: Key) -> str:
    return f"{zlib.crc32(key[1].id.encode('utf-8', 'surrogatepass')) % BUCKETS:02x}"
