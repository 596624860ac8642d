"""One space's entries as arrays: which match a filter, and how close each is to a vector."""

import sys
from collections.abc import Callable, Iterable
from itertools import compress
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from wamp_py.codex.store.column import VectorColumn
from wamp_py.memory.call import Call
from wamp_py.memory.clock import DAY_MS, DayEdge
from wamp_py.memory.criteria import Criteria
from wamp_py.memory.index.columns import NEVER, Columns, digest, text_digest
from wamp_py.memory.index.rows import Row, row_of
from wamp_py.memory.values.entry import PASSAGE_SCALE, Entry
from wamp_py.memory.values.turns import CAPTURED
from wamp_py.packing import Buffer, pack, unpack
from wamp_py.ports import Model, Vector
from wamp_py.ranking.arrays import Mask, Rows, Scores
from wamp_py.ranking.conversation import Timeline
from wamp_py.ranking.lexicon import Lexicon
from wamp_py.ranking.meaning import centre_of, centred_cosines, centred_scales
from wamp_py.ranking.postings import Postings, term_hash

# Raise this with any change to the columns, the postings or how text becomes terms.
INDEX_LAYOUT = 15
CENTRE_SAMPLE = 2000
# The centre is found again once this share of the vectors has come or gone.
CENTRE_DRIFT = 0.05

T = TypeVar("T")


class Reader(Protocol):
    """Who looks at the entries, and when."""

    call: Call
    now: int


class _Census(NamedTuple):
    """Which of a filter's usual tests can rule out any row."""

    first_expiry: int
    has_tabs: bool
    has_superseded: bool


def _census(index: "SpaceIndex") -> _Census:
    columns = index.columns
    return _Census(
        int(columns["expires"].min(initial=NEVER)),
        bool(columns["tab"].any()),
        bool(columns["superseded_at"].min(initial=NEVER) < NEVER),
    )


class SpaceIndex:
    """Rows are only appended, in the order of their serials; a removed one is marked dead."""

    def __init__(self, model: Model, vectors: VectorColumn) -> None:
        self.ids: list[str] = []
        self.columns = Columns()
        self.lexicon = Lexicon()
        self._timeline: Timeline | None = None  # made again after a turn has changed
        self._model = model
        self._vectors = vectors
        self._tags = Postings()
        self._tag_names: dict[int, str] = {}
        self._passages: dict[int, NDArray[np.int8]] = {}  # by row
        self._centre = np.zeros(model.dimensions, np.float32)
        self._changes_since_centre = 0
        self._dead = 0
        self._derived: dict[object, Any] = {}

    @classmethod
    def of(cls, model: Model, entries: Iterable[Entry]) -> "SpaceIndex":
        """A throw-away index, over candidates that were found elsewhere."""
        vectors = VectorColumn(model.dimensions)
        index = cls(model, vectors)
        for serial, entry in enumerate(entries):
            if entry.embedding and entry.embedding.model == model.id:
                vectors.add(serial, entry.embedding.vector)
            index.add(row_of(model, serial, entry))
        return index

    def add(self, new: Row) -> None:
        row = len(self.ids)
        self._derived.clear()
        self.ids.append(new.id)
        self.lexicon.add(row, new.words)
        self.columns.append(new.facts)
        if new.tags:
            self._tags.add(row, {tag.casefold() for tag in new.tags})
            self._tag_names.update({term_hash(tag.casefold()): tag for tag in new.tags})
        if new.passages:
            self._keep_passages(row, new.passages)
        self._changes_since_centre += new.facts["embedded"]
        if new.facts["session"]:
            self._timeline = None

    def remove(self, serial: int) -> None:
        serials = self.columns["serial"]
        row = int(serials.searchsorted(serials.dtype.type(serial)))
        if row == len(serials) or serials[row] != serial:
            return
        self._changes_since_centre += int(self.columns["embedded"][row])
        self.columns["live"][row] = self.columns["embedded"][row] = False
        self._derived.clear()
        self._passages.pop(row, None)
        if self.columns["session"][row]:
            self._timeline = None
        self._dead += 1
        if self._dead > 64 + len(self.ids) // 2:
            self._drop_dead_rows()

    def derived(self, make: Callable[["SpaceIndex"], T]) -> T:
        """What `make` gives for this index, kept until a row changes. It must not be altered."""
        if make not in self._derived:
            self._derived[make] = make(self)
        found: T = self._derived[make]
        return found

    def admitted(self, reader: Reader, where: Criteria) -> Mask:
        """The entries that the reader may see and that meet the criteria, bar their `test`."""
        columns, census = self.columns, self.derived(_census)
        mask: Mask = columns["live"].copy()
        if census.first_expiry <= reader.now:
            mask &= columns["expires"] > reader.now
        if census.has_tabs:
            mask &= (columns["tab"] == 0) | (columns["tab"] == digest(reader.call.tab))
        if where.as_of is not None:
            mask &= _after(columns["created"], where.as_of) <= 0
            mask &= _after(columns["superseded_at"], where.as_of) > 0
        elif census.has_superseded and not where.superseded:
            mask &= columns["superseded_at"] == NEVER
        if where.since is not None:
            mask &= _after(columns["created"], where.since) >= 0
        if where.until is not None:
            mask &= _after(columns["created"], where.until) <= 0
        if where.pinned:
            mask &= columns["pinned"]
        if where.in_conflict:
            mask &= columns["in_conflict"]
        if where.reviewed:
            mask &= columns["reviewed"]
        if where.types:
            mask &= np.logical_or.reduce([columns["type"] == digest(name) for name in where.types])
        for name in ("session", "batch", "origin", "agent"):
            if (wanted := getattr(where, name)) is not None:
                mask &= columns[name] == digest(wanted)
        if where.except_session:
            mask &= columns["session"] != digest(where.except_session)
        if where.turns is not None:
            mask &= (columns["session"] != 0) == where.turns
        if where.captured is not None:
            mask &= self.captured() == where.captured
        for tag in where.tags:
            mask &= self._tagged([tag])
        if where.any_tags:
            mask &= self._tagged(where.any_tags)
        return mask

    def captured(self) -> Mask:
        turns: Mask = (self.columns["session"] != 0) & (self.columns["type"] == digest(CAPTURED))
        return turns

    def ids_of(self, rows: Rows) -> list[str]:
        return [self.ids[row] for row in rows.tolist()]

    def with_text(self, text: str, among: Mask) -> list[str]:
        rows = np.flatnonzero(self.columns["text"] == text_digest(text))
        return self.ids_of(rows[among[rows]])

    def lacking_vectors(self) -> Mask:
        lacking: Mask = self.columns["live"] & ~self.columns["embedded"]
        return lacking

    def tag_counts(self, among: Mask) -> list[tuple[str, int]]:
        """The commonest first."""
        counts = [(self._tag_names[key], count) for key, count in self._tags.counts(among).items()]
        return sorted(counts, key=lambda pair: (-pair[1], pair[0]))

    def timeline(self) -> Timeline | None:
        """None where there is no conversation."""
        columns = self.columns
        if (
            self._timeline is None
            and (is_turn := columns["live"] & (columns["session"] != 0)).any()
        ):
            names = ("session", "position", "speaker", "length", "traits")
            self._timeline = Timeline(is_turn, *(columns[name] for name in names))
        return self._timeline

    def vectors_of(self, rows: Rows) -> Vector:
        return self._vectors.take(self.columns["serial"][rows])

    def centred_vectors(self, rows: Rows) -> Vector:
        """Of unit length, for rows in any order. Zeros for a row that has no vector."""
        self.derived(SpaceIndex._refresh_centre)
        places = np.argsort(rows)
        places = places[self.columns["embedded"][rows[places]]]
        vectors = np.zeros((len(rows), self._model.dimensions), np.float32)
        vectors[places] = self.vectors_of(rows[places]) - self._centre
        vectors /= np.sqrt(np.einsum("ij,ij->i", vectors, vectors) + 1e-9)[:, None]
        return vectors

    def centred_cosines(self, vector: Vector, rows: Rows) -> Scores:
        """The rows ascend, and all have vectors."""
        self.derived(SpaceIndex._refresh_centre)
        products = self._vectors.dot(vector, self.columns["serial"][rows])
        return centred_cosines(products, self.columns["on_centre"][rows], vector, self._centre)

    def cosines(self, query: Vector) -> Scores:
        """0 for a row that has no vector."""
        embedded, serials = self.columns["embedded"], self.columns["serial"]
        if embedded.all():
            return self._vectors.dot(query, serials)
        cosines = np.zeros(len(serials), np.float32)
        cosines[embedded] = self._vectors.dot(query, serials[embedded])
        return cosines

    def meaning(self, query: Vector, cosines: Scores) -> Scores:
        """The cosines, centred. A long entry counts as its best passage."""
        self.derived(SpaceIndex._refresh_centre)
        centre, scales = self._centre, self.derived(SpaceIndex._scales)
        scores = centred_cosines(cosines, self.columns["on_centre"], query, centre, scales)
        rows = list(self._passages)
        for start in range(0, len(rows), 256):
            some = rows[start : start + 256]
            blocks = [self._passages[row] for row in some]
            matrix = np.concatenate(blocks) * np.float32(1 / PASSAGE_SCALE)
            with_query, with_centre = (np.einsum("ij,j->i", matrix, v) for v in (query, centre))
            each = centred_cosines(with_query, with_centre, query, centre)
            scores[some] = np.maximum.reduceat(each, np.cumsum([0, *map(len, blocks[:-1])]))
        return scores

    def pack(self) -> bytes:
        lexicon, words = self.lexicon.packed()
        meta = [self.ids, list(self._tag_names.values()), list(self._passages), lexicon]
        postings = [words.tobytes(), self._tags.packed().tobytes()]
        passages = [matrix.tobytes() for matrix in self._passages.values()]
        return pack(meta, [*postings, *passages, *self.columns.buffers()])

    def load(self, packed: Buffer) -> None:
        """Append the rows of another index's `pack`."""
        (ids, tags, long_rows, lexicon), (words, tag_postings, *rest) = unpack(packed)
        first_row = len(self.ids)
        self._derived.clear()
        self.ids += map(sys.intern, ids)  # as the table does with its keys
        self.lexicon.extend(lexicon, np.frombuffer(words, np.uint64), first_row)
        self._tags.extend(np.frombuffer(tag_postings, np.uint64), first_row)
        self._tag_names.update({term_hash(tag.casefold()): tag for tag in tags})
        self.columns.extend(rest[len(long_rows) :])
        embedded = self.columns["embedded"][first_row:]
        embedded[:] = self.columns["model"][first_row:] == term_hash(self._model.id)
        for row, passages in zip(long_rows, rest, strict=False):
            if embedded[row]:
                self._keep_passages(first_row + row, bytes(passages))
        self._changes_since_centre += len(ids)
        self._timeline = None

    def _keep_passages(self, row: int, passages: bytes) -> None:
        self._passages[row] = np.frombuffer(passages, np.int8).reshape(-1, self._model.dimensions)

    def _tagged(self, tags: Iterable[str]) -> Mask:
        mask = np.zeros(len(self.ids), np.bool_)
        for tag in tags:
            mask[self._tags.find(tag.strip().casefold())[0]] = True
        return mask

    def _scales(self) -> Scores:
        """0 for a row that has no vector."""
        scales = centred_scales(self.columns["on_centre"], self._centre)
        scales *= self.columns["embedded"]
        return scales

    def _refresh_centre(self) -> None:
        embedded, on_centre = self.columns["embedded"], self.columns["on_centre"]
        count = int(np.count_nonzero(embedded))
        if count and self._changes_since_centre > CENTRE_DRIFT * count:
            sample = np.flatnonzero(embedded)[:: 1 + count // CENTRE_SAMPLE]
            self._centre = centre_of(self.vectors_of(sample), count)
            self._changes_since_centre = 0
            on_centre[:] = np.nan
        unknown = np.isnan(on_centre)
        if unknown.any():
            on_centre[unknown] = 0
            unknown &= embedded
            on_centre[unknown] = self._vectors.dot(self._centre, self.columns["serial"][unknown])

    def _drop_dead_rows(self) -> None:
        kept = self.columns["live"].copy()
        renumbered = np.cumsum(kept) - 1
        self.ids = list(compress(self.ids, kept.tolist()))
        self._passages = {int(renumbered[row]): matrix for row, matrix in self._passages.items()}
        self.lexicon.postings.keep(kept)
        self._tags.keep(kept)
        self.columns.keep(kept)
        self._timeline = None
        self._dead = 0


def _after(moments: NDArray[np.int64], bound: int) -> NDArray[np.int64]:
    """How long after the bound each moment is."""
    if not isinstance(bound, DayEdge):
        return moments - bound
    return moments - np.where(moments % DAY_MS == 0, np.int64(bound.in_utc), np.int64(bound))
