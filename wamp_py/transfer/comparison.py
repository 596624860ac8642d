"""An import belongs to a named source. This finds which, and what that has brought before."""

import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, count
from typing import Any

from wamp_py.memory import limits
from wamp_py.memory.imports.step import Inventory, Step
from wamp_py.memory.values.entry import Entry
from wamp_py.transfer.findings import Draft, Finding, Place, Skip
from wamp_py.transfer.pairing import ALIKE, LONG_NOTE, Item, Pairing, cells_apart, likeness
from wamp_py.transfer.reading import Reading, hashed
from wamp_py.transfer.revising import as_imported

_SMALL_SOURCE = 20  # entries; a larger one is only looked at if its name or a text is the file's
_READ_AT_ONCE = 500

Run = Callable[[Callable[[Step], Awaitable[Any]]], Awaitable[Any]]


class Contents:
    """What the first reading of a file keeps for the comparison."""

    def __init__(self, reading: Reading) -> None:
        top = reading.bundle.top.rstrip("/") if reading.bundle else ""
        self.name = reading.source.name[:190] or top[:190] or "Text"
        # Anything pasted or piped has the same name, which therefore says nothing.
        self.is_named = bool(reading.bundle) or "." in self.name
        self.items: list[Item] = []
        self.texts: list[int] = []  # their digests
        self.size = 0  # in entries
        self.sessions = set[str]()
        self.unread: set[str] = set()  # files

    def note(self, finding: Finding) -> None:
        if isinstance(finding, Skip) and finding.file:
            self.unread.add(finding.file)
        if not isinstance(finding, Draft) or not finding.place:
            return
        self.size += 1
        if finding.session:
            self.sessions.add(finding.session)
        else:
            place = _as_stored(finding.place)
            self.items.append(Item(finding.key, place, finding.text, finding.created, finding))
            self.texts.append(Inventory.digest_of(finding.text))


@dataclass
class Comparison:
    source: str = ""  # empty for a file that has nothing to follow, such as a backup
    is_new: bool = True
    pairs: dict[str, str] = field(default_factory=dict)  # an entry's id, by its draft's key
    unchanged: set[str] = field(default_factory=set)  # the keys of those that are just as here
    # The source's entries in this space, which are gone unless the import meets them.
    expected: dict[str, Place] = field(default_factory=dict)

    def provenance_of(self, draft: Draft) -> dict[str, Any] | None:
        if not draft.place:
            return None
        told = {name: value for name, value in _as_stored(draft.place)._asdict().items() if value}
        return {"source": self.source, **told}


async def compare(contents: Contents, wanted: str | None, run: Run) -> Comparison:
    """`wanted` is the name that the person gave. `run` does a piece of work in a step."""
    wanted = limits.check_name(wanted, "The source's name").strip() if wanted else None
    if not contents.size:
        return Comparison()
    here: Inventory = await run(Step.inventory)
    sources: dict[str, list[str]] = await run(partial(Step.sources, here=here))
    turns = {id_ for session in contents.sessions for id_ in here.in_session(session)}
    known = turns.union(*(here.by_text.get(text, ()) for text in contents.texts))
    named = {name for name in sources if re.sub(r" \(\d+\)$", "", name) == contents.name}
    likely = {
        name: ids
        for name, ids in sources.items()
        if name == wanted
        or (not wanted and (name in named or len(ids) <= _SMALL_SOURCE or known.intersection(ids)))
    }
    items = await _items([i for ids in likely.values() for i in ids if i not in here.turns], run)
    pairing, fits = Pairing(contents.items), {}
    for name, ids in likely.items():
        # After its date, an id has the entry's place in the file.
        old = sorted((items[i] for i in ids if i in items), key=lambda i: i.id.partition("-")[2])
        pairs = {old[was]: pairing.new[now] for was, now in pairing.with_(old).items()}
        shared, sizes = len(turns.intersection(ids)), (len(ids), contents.size)
        if wanted or _is_the_source(pairs, shared, sizes, name in named, contents.is_named):
            fits[name] = len(pairs) + shared, pairs
    if fits:
        name = max(fits, key=lambda each: fits[each][0])
        pairs = fits[name][1]
        ids = [id_ for id_ in likely[name] if id_ in here.ids and id_ not in turns]
        places = ((id_, items[id_].place if id_ in items else Place("turn")) for id_ in ids)
        return Comparison(
            name,
            is_new=False,
            pairs={new.id: was.id for was, new in pairs.items()},
            unchanged={
                new.id
                for was, new in pairs.items()
                if was.whole == new.whole
                and new.created in (None, was.created)
                and was.id in here.ids
            },
            expected={id_: place for id_, place in places if place.file not in contents.unread},
        )
    names = chain([wanted or contents.name], (f"{contents.name} ({n})" for n in count(2)))
    return Comparison(next(name for name in names if name not in sources))


def _is_the_source(
    pairs: dict[Item, Item], turns: int, sizes: tuple[int, int], has_its_name: bool, is_named: bool
) -> bool:
    """Yes if most of the smaller is surely in the other, or if two of three weaker signs agree."""
    sure = turns + sum(_is_sure(old, new, is_alone=len(pairs) == 1) for old, new in pairs.items())
    likely = turns + sum(_is_likely(old, new) for old, new in pairs.items())
    rows = [cells_apart(old, new) for old, new in pairs.items() if old.place.kind == "row"]
    if not has_its_name and sum(lost > 0 for lost, _ in rows) > max(1, min(sizes) // 4):
        return False  # another month's table, say, in which some figures are the same
    if not sure and max(sizes) > 1 and (not rows or any(lost for lost, _ in rows)):
        return False  # only names are alike, as with two people's folders of notes
    has_notes = any(old.place.kind == "note" for old in pairs)
    signs = (
        2 * sure == min(sizes),
        2 * likely > max(sizes),
        has_its_name and (is_named or has_notes),
    )
    return 2 * sure > min(sizes) or sum(signs) >= 2


def _is_sure(old: Item, new: Item, is_alone: bool = False) -> bool:
    """One short note under another name may be another person's, who is also "Vegetarian"."""
    if old.place.kind != "note":
        return old.place.kind == "id" or (
            old.body == new.body and new.created in (None, old.created)
        )
    is_named_alike = (old.stem, old.place.name) == (new.stem, new.place.name)
    return likeness(old, new) >= 0.6 and (
        is_named_alike or len(old.words) >= LONG_NOTE or not is_alone
    )


def _is_likely(old: Item, new: Item) -> bool:
    """Two lists may have similar lines, and two tables the same people with other columns."""
    if old.place.kind != "row":
        return old.place.kind != "line" or _is_sure(old, new)
    labels = sorted((set(re.findall(r"(?m)^.*?: ", each.opening)) for each in (old, new)), key=len)
    return labels[0] <= labels[1] and likeness(old, new) >= ALIKE


async def _items(ids: Sequence[str], run: Run) -> dict[str, Item]:
    async def read(step: Step, some: Sequence[str]) -> dict[str, Item]:
        return {
            id_: Item(id_, _place_of(entry), await as_imported(step, entry), entry.created, entry)
            for id_, entry in (await step.find(some)).items()
        }

    items: dict[str, Item] = {}
    for start in range(0, len(ids), _READ_AT_ONCE):
        items |= await run(partial(read, some=ids[start : start + _READ_AT_ONCE]))
    return items


def _place_of(entry: Entry) -> Place:
    """A backup that was edited by hand may have anything here."""
    told, usual = entry.provenance or {}, Place()._asdict()
    return Place(**{n: told[n] for n, value in usual.items() if type(told.get(n)) is type(value)})


def _as_stored(place: Place) -> Place:
    """A name may be a secret, and only needs to be compared."""
    return place._replace(name=place.name and hashed(place.name))
