"""Which of a source's entries each item of its next import is: the same, changed or renamed."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

from wamp_py.memory.values.repeats import plain_text
from wamp_py.transfer.findings import Place
from wamp_py.transfer.readers.notes import words_of
from wamp_py.transfer.reading import details_of

ALIKE = 0.5
LONG_NOTE = 12  # words; two shorter notes may be alike by chance

_OPENING = 4000  # characters that likeness is judged by
_NEARBY = 10  # places on either side
_MOST_TRIES = 50_000  # of a note against another of a different name


class Item:
    """An entry, or a draft of one, as far as a comparison needs it."""

    def __init__(self, id_: str, place: Place, text: str, created: int | None, about: Any) -> None:
        """`about` is the entry or the draft. Of an entry, `text` is as its source last gave it."""
        self.id, self.place, self.created, self.tags = id_, place, created, about.tags
        self.stem = place.file and PurePosixPath(place.file).stem
        body = text.removeprefix(f"{self.stem}\n\n")  # a note's title goes with its file's name
        self.body, self.opening = hash(plain_text(body)), body[:_OPENING]
        self.details = hash(details_of(about.metadata or {}))
        self.whole = hash(
            (about.text, *about.tags, about.pinned, repr(about.metadata or {}), place)
        )

    @cached_property
    def words(self) -> set[str]:
        return set(words_of(self.opening))

    @property
    def cells(self) -> set[object]:
        return {*self.opening.split("\n"), *filter(None, [self.created, tuple(self.tags)])}


# What two items have in common if they are one, the surest first. A file may give no date.
_SIGNS: tuple[Callable[[Item, int | None], Hashable], ...] = (
    lambda item, _: item.place.kind == "id" and item.place,
    lambda item, date: (item.body, date, item.place, item.details),
    lambda item, date: (item.body, date, item.place),
    lambda item, date: item.place.kind != "id" and (item.body, date),
    lambda item, _: item.place.kind == "note" and item.place,
)


class Pairing:
    def __init__(self, new: Sequence[Item]) -> None:
        self.new = new

    def with_(self, old: Sequence[Item]) -> dict[int, int]:
        """For an index in `old`, which is in its source's order, the index in `new`."""
        pairs, taken = dict[int, int](), set[int]()
        for sign, by_sign in zip(_SIGNS, self._by_sign, strict=True):
            waiting: dict[Hashable, Iterator[int]] = {}
            for index, item in enumerate(old):
                for key in () if index in pairs else (sign(item, item.created), sign(item, None)):
                    queue = waiting.setdefault(key, iter(by_sign.get(key, ()) if key else ()))
                    if (found := next((n for n in queue if n not in taken), None)) is not None:
                        pairs[index] = found
                        taken.add(found)
                        break
        for *_, index, found in sorted(self._edits(old, pairs, taken)):
            if index not in pairs and found not in taken:
                pairs[index] = found
                taken.add(found)
        return pairs

    @cached_property
    def _by_sign(self) -> list[dict[Hashable, list[int]]]:
        return [self._by(lambda item, sign=sign: sign(item, item.created)) for sign in _SIGNS]

    @cached_property
    def _by_name(self) -> dict[Hashable, list[int]]:
        return self._by(lambda item: _name_of(item, item.created))

    def _named(self, item: Item, date: int | None) -> list[int]:
        return self._by_name.get(name, [])[: 10 * _NEARBY] if (name := _name_of(item, date)) else []

    @cached_property
    def _notes(self) -> list[int]:
        return [index for index, item in enumerate(self.new) if item.place.kind == "note"]

    def _by(self, key: Callable[..., Hashable]) -> dict[Hashable, list[int]]:
        found = defaultdict(list)
        for index, item in enumerate(self.new):
            found[key(item)].append(index)
        return found

    def _edits(
        self, old: Sequence[Item], pairs: dict[int, int], taken: set[int]
    ) -> Iterator[tuple[float, int, int, int]]:
        """Each way in which an item that is left may have been edited, the likeliest lowest."""
        bounds, last = [*sorted(taken), len(self.new)], -1
        names = Counter(_name_of(item, None) for item in old if not item.place.part)
        notes = [index for index in self._notes if index not in taken]
        for index, item in enumerate(old):
            if index in pairs or item.place.kind == "id":
                last = index if index in pairs else last
                continue
            named = [n for day in (item.created, None) for n in self._named(item, day)]
            if item.place.kind == "note":
                others: Sequence[int] = notes[: _MOST_TRIES // (len(old) - len(pairs))]
            else:  # an edited line stands between the same neighbours as before
                after = pairs.get(last, -1)
                here, before = after + index - last, bounds[bisect_right(bounds, after)]
                others = range(max(after + 1, here - _NEARBY), min(before, here + _NEARBY))
            for found in {*named, *others} - taken:
                is_only_namesake = names[_name_of(item, None)] == 1 and {*named} == {found}
                if _is_an_edit(item, self.new[found], is_only_namesake):
                    yield -likeness(item, self.new[found]), abs(found - index), index, found


def likeness(old: Item, new: Item) -> float:
    """From 0 to 1: the share of their words, or of a row's cells, that they have in common."""
    if old.body == new.body:
        return 1
    shares = [_share(old.words, new.words)]
    if old.place.kind == new.place.kind == "row":
        cells = old.cells if new.created else old.cells - {old.created}
        shares.append(_share(cells, new.cells))
    return max(shares)


def cells_apart(old: Item, new: Item) -> tuple[int, int]:
    """How many cells only the old row has, and how many only the new."""
    cells = old.cells if new.created else old.cells - {old.created}
    return len(cells - new.cells), len(new.cells - cells)


def _is_an_edit(old: Item, new: Item, is_only_namesake: bool) -> bool:
    if old.place.kind != new.place.kind or old.place.part != new.place.part:
        return False
    if new.created not in (None, old.created):  # with another text too, it is another day's
        return old.place.kind != "note" and old.body == new.body
    if old.place.kind == "row" and old.place == new.place and is_only_namesake:
        return True
    if old.place.kind != "note":
        is_one_cell = old.place.kind == "line" or max(cells_apart(old, new)) <= 1
        return old.place.file == new.place.file and is_one_cell and likeness(old, new) >= ALIKE
    if is_only_namesake and old.place.name == new.place.name:
        return True  # it was moved and rewritten
    names = sorted((set(words_of(each.stem)) for each in (old, new)), key=len)
    is_named_alike = names[0] <= names[1] and old.place.name == new.place.name
    return likeness(old, new) >= (ALIKE if is_named_alike else 0.7) and (
        is_named_alike or len(old.words) >= LONG_NOTE
    )


def _name_of(item: Item, date: int | None) -> Hashable:
    """A row of another day is another row, whatever its first cell says."""
    return (
        (item.place, date) if item.place.kind == "row" else item.place.kind == "note" and item.stem
    )


def _share(one: set[Any], other: set[Any]) -> float:
    return 2 * len(one & other) / (len(one) + len(other) or 1)
