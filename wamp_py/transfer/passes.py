"""One pass of a file over a store, in small transactions. A preview plans them and commits none."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any, TypeVar

from wamp_py.memory.call import IMPORT, Call
from wamp_py.memory.core import MemoryCore
from wamp_py.memory.imports import merging, relating, site_items
from wamp_py.memory.imports.runs import HEARTBEAT_MS, Batch
from wamp_py.memory.imports.step import FORGOTTEN_HERE, ROWS, Options, Step
from wamp_py.memory.values.entry import Embedding
from wamp_py.memory.values.records import Fields, space_from
from wamp_py.memory.values.space import SpaceState
from wamp_py.transfer.arrivals import Arrivals, Placed
from wamp_py.transfer.chunks import Chunk
from wamp_py.transfer.comparison import Comparison, Contents, compare
from wamp_py.transfer.destinations import Destinations
from wamp_py.transfer.findings import Draft, Link, Saved, Skip
from wamp_py.transfer.job import Job
from wamp_py.transfer.reading import Reading
from wamp_py.transfer.report import Report

T = TypeVar("T")


class Pass:
    _destinations: Destinations  # `run` makes these three
    _comparison: Comparison
    _arrivals: Arrivals

    def __init__(
        self, memory: MemoryCore, space: str, options: Options, job: Job, batch: Batch | None = None
    ) -> None:
        """Without a `batch`, it is a preview."""
        self.report = Report()
        self._memory = memory
        self._space = space  # for what names no space of its own
        self._options = options
        self._job = job
        self._batch = batch
        self._steps = 0
        self._last_step = memory.clock()
        self._ids: dict[str, str] = {}  # by their drafts' keys
        self._in_file: defaultdict[str, set[str]] = defaultdict(set)  # ids, by space
        self._into: dict[str, None] = {}  # the spaces that have the file's entries, in order
        self._met: set[Placed] = set()  # the entries that its drafts are
        self._related: set[tuple[str, ...]] = set()
        self._left_out: set[str] = set()
        self._deleted_spaces: set[str] = set()  # those that are to stay so
        self._waiting: Chunk | None = None
        self._embeddings: dict[str, Embedding] = {}  # of that chunk

    async def run(self, reading: Reading, contents: Contents, expected: int) -> Report:
        """`contents` is what the first reading found, in `expected` entries."""
        self._destinations = Destinations(self._space, await self._memory.spaces.names(Call()))
        self._comparison = await compare(contents, self._options.source, self._in_its_space)
        self._arrivals = Arrivals(self._destinations, self._comparison, self._memory.clock())
        chunk, most_rows = Chunk(), self._memory.imports.rows_in_a_step
        for finding in reading:
            self.report.note(finding)
            more = Chunk.of(finding, self._destinations.of(finding))
            is_due = self._memory.clock() - self._last_step > HEARTBEAT_MS
            if is_due or (more and not chunk.absorb(more, most_rows)):
                await self._queue(chunk)
                chunk = more or Chunk()
                entries = self.report.entries_read
                phase = "importing" if self._batch else "comparing"
                self._job.show(phase, done=entries / (expected or 1), entries=entries)
            await self._job.give_way()
        await self._queue(chunk)
        await self._store_waiting()
        await self._settle_what_is_missing()
        if self._options.replace:
            for space in list(self._in_file):
                await self._remove_the_rest(space)
        self.report.into = [self._destinations.described(space) for space in self._into]
        self.report.comparison = self._comparison
        return self.report

    async def _queue(self, chunk: Chunk) -> None:
        """With vectors, a chunk is embedded while the one before it is stored."""
        if self._batch and self._options.with_vectors:
            made = await self._memory.vectors.ahead(chunk.place, chunk.texts, self._store_waiting)
            self._waiting, self._embeddings = chunk, made
        else:
            await self._store(chunk)

    async def _store_waiting(self) -> None:
        if self._waiting:
            await self._store(self._waiting)

    async def _store(self, chunk: Chunk) -> None:
        kind, place = chunk.kind, chunk.place
        saved = [finding for finding in chunk.findings if isinstance(finding, Saved)]
        fields = [record.fields for record in saved]
        if not chunk.findings:
            await self._step(self._space, _nothing)  # keeps the lease
        elif kind == "space":
            await self._enter(place, space_from(fields[0]))
        elif kind == "table":
            await self._store_table(fields[0])
        elif kind == "item":
            items = [(record.fields["item"], record.where) for record in saved]
            await self._step(self._space, lambda step: site_items.merge_items(step, place, items))
        elif kind == "entry":
            await self._store_entries(place, saved)
        elif kind == "relation":
            await self._store_relations(place, fields)
        elif kind == "mark":
            await self._step(self._space, lambda step: merging.merge_marks(step, fields))
        elif kind == "draft":
            drafts = [each for each in chunk.findings if isinstance(each, Draft)]
            await self._store_drafts(place, drafts)
        else:
            links = [each for each in chunk.findings if isinstance(each, Link)]
            await self._store_relations(place, [self._relation(link) for link in links])

    async def _enter(self, space: str, given: SpaceState | None = None) -> set[str]:
        """Make the space if need be, and return the ids that the file has given for it so far."""
        is_due = given or not (space in self._in_file or space in self._deleted_spaces)
        if is_due and not await self._step(space, partial(self._destinations.enter, given=given)):
            self._deleted_spaces.add(space)
        return set() if space in self._deleted_spaces else self._in_file[space]

    async def _store_drafts(self, space: str, drafts: list[Draft]) -> None:
        # A space that only a row asks for is made when it gets an entry, and not before.
        missing = None if space in self._in_file else self._destinations.made.get(space)
        if not missing or any(draft.home and draft.home.is_moved for draft in drafts):
            await self._enter(space, missing)
            missing = None
        found = await self._step(
            space, partial(self._arrivals.merge, drafts=drafts, missing=missing)
        )
        for draft, entry in zip(drafts, found, strict=False):
            if entry:
                self._met.add(entry)
                self._into[entry.space] = None
                self._ids |= {draft.key: entry.id} if draft.names else {}
                if space in self._in_file or entry.space == space:
                    self._in_file[space].add(entry.id)
        if rest := drafts[len(found) :]:
            await self._store_drafts(space, rest)

    async def _store_entries(self, space: str, saved: list[Saved]) -> None:
        in_file, entries = await self._enter(space), []
        for record in saved:
            if space in self._deleted_spaces:
                self.report.note(Skip(FORGOTTEN_HERE, ""))
                self._left_out.add(record.fields["id"])
            elif record.fields["id"] in in_file:
                self.report.note(Skip("It repeats an earlier entry of the file", record.where))
            else:
                in_file.add(record.fields["id"])
                entries.append(record.fields)
                self._into[space] = None
        self._left_out.update(
            await self._step(space, partial(merging.merge_entries, saved=entries))
        )

    def _relation(self, link: Link) -> Fields:
        ends = {"source": self._ids.get(link.source, ""), "target": self._ids.get(link.target, "")}
        made = {"created": self._memory.clock(), "author": IMPORT.author}
        return {"space": self._space, **ends, "type": link.type, **made}

    async def _store_relations(self, space: str, relations: list[Fields]) -> None:
        whole, in_file = [], set()
        for relation in relations:
            ends = {relation["source"], relation["target"]}
            in_file |= {end for end in ends if any(end in ids for ids in self._in_file.values())}
            name = relation["source"], relation["target"], relation["type"]
            if "" in ends or len(ends) == 1 or not self._left_out.isdisjoint(ends):
                self.report.note(Skip("A relation leads to an entry that was left out", ""))
            elif name not in self._related or ends <= self._in_file.get(space, set()):
                self._related.add(name)  # one between two spaces is listed in both
                whole.append(relation)
        await self._step(space, lambda step: relating.merge_relations(step, whole, in_file))

    async def _store_table(self, table: Fields) -> None:
        is_new = await self._step(self._space, partial(site_items.plan_table, fields=table))
        if is_new and self._batch:
            await self._step(self._space, partial(site_items.create_table, fields=table))

    async def _settle_what_is_missing(self) -> None:
        """A link or the tail of a note goes with its text. Whole entries are only offered."""
        space, expected = self._space, self._comparison.expected
        met = self._in_file.get(space, set())
        linking: Sequence[str] = [id_ for id_ in self._ids.values() if id_ in expected]
        unlink = partial(relating.bin_all_but, kept=self._related, among=met)
        while linking:
            linking = await self._step(space, partial(unlink, ids=linking))
        heads = {place for id_, place in expected.items() if id_ in met}
        missing = [id_ for id_ in expected if id_ not in met]
        tails = {i for i in missing if expected[i].part and expected[i]._replace(part=0) in heads}

        async def settle(step: Step, ids: list[str]) -> None:
            for entry in (await step.find(ids)).values():
                if also := (entry.provenance or {}).get("also"):
                    await step.revise(entry, provenance=also)
                elif entry.imported_from == self._comparison.source:
                    step.gone += [] if entry.id in tails else [entry]
                    if self._options.bin_gone or entry.id in tails:
                        await merging.send_to_bin(step, [entry.id])
                        self._met.add(Placed(space, entry.id))

        await self._in_portions(space, missing, settle)

    async def _remove_the_rest(self, space: str) -> None:
        async def remove(step: Step, ids: list[str]) -> None:
            for entry in (await step.find(ids)).values():
                source = entry.imported_from
                whose = f'of "{source}"' if source else "that no import is following"
                step.notices.append(
                    (f"Replacing moves an entry {whose} to the bin", entry.text[:60])
                )
            await merging.send_to_bin(step, ids)

        here, in_file = await self._step(space, Step.inventory), self._in_file[space]
        rest = [i for i in here.ids if i not in in_file and Placed(space, i) not in self._met]
        await self._in_portions(space, rest, remove)

    async def _in_portions(
        self, space: str, ids: list[str], work: Callable[..., Awaitable[None]]
    ) -> None:
        for start in range(0, len(ids), ROWS // 4):
            await self._step(space, partial(work, ids=ids[start : start + ROWS // 4]))
            await self._job.give_way()

    async def _in_its_space(self, work: Callable[[Step], Awaitable[Any]]) -> Any:
        await self._job.give_way()
        return await self._step(self._space, work)

    async def _step(self, space: str, work: Callable[[Step], Awaitable[T]]) -> T:
        async def run(step: Step) -> T:
            step.embeddings = self._embeddings
            return await work(step)

        step, result = await self._memory.imports.step(
            self._batch, space, self._options, self._steps, run, has_entered=space in self._in_file
        )
        self.report.add(step)
        self._steps += 1
        self._last_step = self._memory.clock()
        return result


async def _nothing(step: Step) -> None:
    pass
