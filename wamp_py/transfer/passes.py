"""One pass of a file over a store, in small transactions. A preview plans them and commits none."""

from collections import defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from typing import TypeVar

from wamp_py.memory.bin import send_to_bin
from wamp_py.memory.call import Call, now_ms
from wamp_py.memory.filters import Filter
from wamp_py.memory.memory import Memory
from wamp_py.memory.relations import Relation
from wamp_py.memory.view import Plan, View
from wamp_py.transfer import format, merging, site_tables
from wamp_py.transfer.arrivals import Arrivals
from wamp_py.transfer.batches import HEARTBEAT_MS, IMPORT, Batch, get_batch, put_batch
from wamp_py.transfer.chunks import Chunk, ids_to_remove, in_portions
from wamp_py.transfer.findings import Draft, Link, Saved, Skip
from wamp_py.transfer.job import Cancelled, Job
from wamp_py.transfer.reading import Reading
from wamp_py.transfer.report import Report
from wamp_py.transfer.step import Options, Step

T = TypeVar("T")


class Pass:
    def __init__(
        self, memory: Memory, space: str, options: Options, job: Job, batch: Batch | None = None
    ) -> None:
        """Without a `batch`, it is a preview."""
        self.report = Report()
        self._ledger = memory.ledger
        self._space = space  # for what names no space of its own
        self._options = options
        self._job = job
        self._batch = batch
        self._steps = 0
        self._last_step = now_ms()
        self._arrivals: Arrivals | None = None
        self._ids: dict[str, str] = {}  # by their drafts' keys
        self._in_file: defaultdict[str, set[str]] = defaultdict(set)  # ids, by space
        self._left_out: set[str] = set()

    async def run(self, reading: Reading, expected: int = 0) -> Report:
        """`expected` is how many entries an earlier pass found."""
        chunk = Chunk()
        for finding in reading:
            self.report.note(finding)
            more = Chunk.of(finding, self._space)
            if now_ms() - self._last_step > HEARTBEAT_MS or (more and not chunk.absorb(more)):
                await self._store(chunk)
                chunk = more or Chunk()
                self._show_progress(reading, expected)
            await self._job.give_way()
        await self._store(chunk)
        if self._options.replace:
            for space in list(self._in_file):
                await self._remove_the_rest(space)
        return self.report

    def _show_progress(self, reading: Reading, expected: int) -> None:
        entries = self.report.entries_read
        done = entries / expected if expected else reading.source.progress
        self._job.show("importing" if self._batch else "checking", done=done, entries=entries)

    async def _store(self, chunk: Chunk) -> None:
        kind, place = chunk.kind, chunk.place
        saved = [finding for finding in chunk.findings if isinstance(finding, Saved)]
        if not chunk.findings:
            await self._step(self._space, _nothing)  # keeps the lease
        elif kind == "space":
            await self._enter(place, saved[0].fields.get("name"))
        elif kind == "table":
            await self._store_table(saved[0])
        elif kind == "item":
            await self._step(self._space, lambda step: site_tables.merge_items(step, place, saved))
        elif kind == "entry":
            await self._store_entries(place, saved)
        elif kind == "relation":
            await self._store_relations(
                place, [format.relation_from(each.fields) for each in saved]
            )
        elif kind == "draft":
            await self._store_drafts([each for each in chunk.findings if isinstance(each, Draft)])
        else:
            links = [each for each in chunk.findings if isinstance(each, Link)]
            await self._store_relations(place, [self._relation(link) for link in links])

    async def _enter(self, space: str, name: str | None = None) -> set[str]:
        """Make the space if need be, and return the ids that the file has given for it so far."""
        if space not in self._in_file or name:
            await self._step(space, lambda step: merging.merge_space(step, name))
        return self._in_file[space]

    async def _store_drafts(self, drafts: list[Draft]) -> None:
        in_file = await self._enter(self._space)
        if self._arrivals is None:
            call = Call(space=self._space)
            self._arrivals = await self._ledger.read(call, lambda view: Arrivals.at(view, now_ms()))
        arrivals = self._arrivals
        ids = await self._step(self._space, lambda step: arrivals.merge(step, drafts))
        self._ids |= {
            draft.key: ids[draft.key] for draft in drafts if draft.names and draft.key in ids
        }
        in_file.update(ids.values())

    async def _store_entries(self, space: str, saved: list[Saved]) -> None:
        in_file, entries = await self._enter(space), []
        for record in saved:
            if record.fields["id"] in in_file:
                self.report.note(Skip("It repeats an earlier entry of the file", record.where))
            else:
                in_file.add(record.fields["id"])
                entries.append(format.entry_from(record.fields))
        self._left_out.update(
            await self._step(space, lambda step: merging.merge_entries(step, entries))
        )

    def _relation(self, link: Link) -> Relation:
        source, target = self._ids.get(link.source, ""), self._ids.get(link.target, "")
        return Relation(source, target, link.type, {}, now_ms(), IMPORT.author)

    async def _store_relations(self, space: str, relations: list[Relation]) -> None:
        whole = []
        for relation in relations:
            ends = {relation.source, relation.target}
            if "" in ends or len(ends) == 1 or not self._left_out.isdisjoint(ends):
                self.report.note(Skip("A relation leads to an entry that was left out", ""))
            else:
                whole.append(relation)
        known = self._in_file.get(space, ())
        await self._step(space, lambda step: merging.merge_relations(step, whole, known))

    async def _store_table(self, table: Saved) -> None:
        is_new = await self._step(
            self._space, lambda step: site_tables.plan_table(step, table.fields)
        )
        if is_new and self._batch:
            await self._ledger.write(
                Call(IMPORT), lambda plan: site_tables.create_table(plan, table.fields)
            )

    async def _remove_the_rest(self, space: str) -> None:
        async def strangers(view: View) -> list[str]:
            ids = await ids_to_remove(view, Filter(superseded=True))
            return [entry_id for entry_id in ids if entry_id not in self._in_file[space]]

        ids = await self._ledger.read(Call(space=space), strangers)
        await in_portions(ids, partial(self._bin, space))

    async def _bin(self, space: str, ids: list[str]) -> None:
        async def work(step: Step) -> None:
            for bundle in await send_to_bin(step.plan, await step.plan.entries(ids)):
                step.journal("binned", bundle.entry.id)
                step.counts["removed"] += 1

        await self._step(space, work)
        await self._job.give_way()

    async def _step(self, space: str, work: Callable[[Step], Awaitable[T]]) -> T:
        batch = self._batch

        async def write(plan: Plan) -> tuple[Step, T]:
            step = Step(
                plan, batch.id if batch else "preview", self._options, not batch, self._steps
            )
            result = await work(step)
            if batch:
                stored = await held_batch(plan, batch)
                put_batch(plan, replace(stored, beat=now_ms()), over=stored)
            else:
                plan.actions.clear()
            return step, result

        step, result = await self._ledger.write(Call(IMPORT, space, action="import"), write)
        step.add_to(self.report)
        self._steps += 1
        self._last_step = now_ms()
        return result


async def held_batch(view: View, batch: Batch) -> Batch:
    """The batch as stored. Raises if this attempt may no longer write to it."""
    stored = await get_batch(view, batch.id)
    if stored is None or (stored.state, stored.owner) != ("importing", batch.owner):
        raise Cancelled(
            "The import was stopped elsewhere, or the store was erased. Nothing was imported."
        )
    return stored


async def _nothing(step: Step) -> None:
    pass
