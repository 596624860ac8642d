"""One transaction of an import: what it plans, what it counts, and how to take it back."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from wamp_py.memory import schema
from wamp_py.memory.entry import Entry
from wamp_py.memory.items import json_value
from wamp_py.memory.schema import META, Item
from wamp_py.memory.view import Plan
from wamp_py.transfer.batches import journal_partition
from wamp_py.transfer.findings import Skip
from wamp_py.transfer.report import Report, add_to_sample


@dataclass(frozen=True)
class Options:
    replace: bool = False  # the file wins, and what it lacks goes to the bin
    skip_forgotten: bool = False  # what was forgotten here stays forgotten


@dataclass
class Step:
    """Made anew for each attempt at a commit, so that only the one that counts is reported."""

    plan: Plan
    batch: str
    options: Options
    is_preview: bool
    number: int
    counts: Counter[str] = field(default_factory=Counter)
    skips: list[Skip] = field(default_factory=list)
    forgotten: list[Entry] = field(default_factory=list)
    _notes: dict[str, list[Any]] = field(default_factory=dict)

    def skip(self, reason: str, where: str = "") -> None:
        self.skips.append(Skip(reason, where))

    def admits_forgotten(self, entry: Entry) -> bool:
        """Flag an entry that was forgotten here, and say whether it comes back."""
        self.forgotten.append(entry)
        if self.options.skip_forgotten:
            self.skip("It was forgotten here")
        return not self.options.skip_forgotten

    def journal(self, kind: str, key: Any) -> None:
        """Note the key of something that undoing must visit; undo.py lists the kinds."""
        self._notes.setdefault(kind, []).append(key)
        self._put_row(kind, {"keys": json_value(self._notes[kind])}, kind)

    def journal_item(self, kind: str, attributes: Item) -> None:
        """The same, in a row of its own, for a site's item, which may be large."""
        self._put_row(kind, attributes, f"{kind}#{len(self.plan.actions):04d}")

    def add_to(self, report: Report) -> None:
        report.counts.update(self.counts, forgotten=len(self.forgotten))
        for skip in self.skips:
            report.note(skip)
        for entry in self.forgotten:
            shown = {"text": entry.text, "tags": list(entry.tags), "created": entry.created}
            add_to_sample(report.forgotten_sample, shown)

    def _put_row(self, kind: str, attributes: Item, name: str) -> None:
        key = schema.key(journal_partition(self.batch), f"{self.number:08d}#{name}")
        about = {"kind": {"S": kind}, "space": {"S": self.plan.call.space}}
        self.plan.put(META, key | about | attributes)
