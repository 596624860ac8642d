"""What an import would do, or did. It stays small however large the file is."""

import zlib
from collections import Counter, defaultdict
from dataclasses import asdict, dataclass, field
from typing import Any

from wamp_py.errors import InvalidInput
from wamp_py.language.secrets import mask_text
from wamp_py.memory.imports.step import ALREADY_HERE, Step
from wamp_py.transfer.comparison import Comparison
from wamp_py.transfer.findings import Choice, Draft, Finding, Format, Notice, Saved, Skip

_SAMPLE_SIZE = 5
_MOST_GONE = 20
_SAMPLE_CHARACTERS = 400
_EXAMPLES = 3
_MOST_REMARKS = 30
_CHANGES = (
    "added",
    "updated",
    "removed",
    "revisions",
    "relations",
    "unlinked",
    "followed",
    "spaces",
    "items",
    "tables",
)
_OTHER_COUNTS = ("forgotten", "renamed", "gone", "turns")


@dataclass
class Remarks:
    """Messages, each with how often it applied and the first few places."""

    counts: Counter[str] = field(default_factory=Counter)
    places: dict[str, list[str]] = field(default_factory=dict)

    def add(self, message: str, where: str = "") -> None:
        if message not in self.counts and len(self.counts) >= _MOST_REMARKS:
            message = "Other reasons"
        self.counts[message] += 1
        places = self.places.setdefault(message, [])
        if where and len(places) <= _EXAMPLES and (safe := mask_text(where)) not in places:
            places.append(safe)  # it may quote the file

    def sentences(self) -> list[str]:
        return [self._sentence(message, count) for message, count in self.counts.most_common()]

    def _sentence(self, message: str, count: int) -> str:
        places = self.places[message]
        details = [f"{count:,} times"] if count > 1 else []
        if places:
            details.append("; ".join([*places[:_EXAMPLES], *(["…"] if places[_EXAMPLES:] else [])]))
        return f"{message} ({': '.join(details)})." if details else f"{message}."


@dataclass
class Report:
    counts: Counter[str] = field(default_factory=Counter)  # of _CHANGES and _OTHER_COUNTS
    skips: Remarks = field(default_factory=Remarks)
    notices: Remarks = field(default_factory=Remarks)
    formats: Counter[str] = field(default_factory=Counter)
    # The file's first entries; and the first that are "new" or changed, "forgotten" and "gone".
    samples: defaultdict[str, list[dict[str, Any]]] = field(
        default_factory=lambda: defaultdict(list)
    )
    comparison: Comparison = field(default_factory=Comparison)
    choices: dict[str, Choice] = field(default_factory=dict)  # by option
    into: list[dict[str, Any]] = field(default_factory=list)  # the spaces that the entries are for
    entries_read: int = 0
    is_backup: bool = False
    fingerprint: int = 0  # of the entries read, to know the same file again

    @property
    def format(self) -> str:
        return ", ".join(name for name, _ in self.formats.most_common(3))

    @property
    def imported(self) -> int:
        return self.counts["added"] + self.counts["updated"]

    def note(self, finding: Finding) -> None:
        """Take in what a reading found."""
        match finding:
            case Format(name):
                self.formats[name] += 1
            case Skip(reason, where):
                self.skips.add(reason, where)
            case Notice(message, where):
                self.notices.add(message, where)
            case Choice(option):
                self.choices.setdefault(option, finding)
            case Draft(session=str()):
                self.counts["turns"] += 1
            case Saved():
                self.is_backup = True
        if entry := outline(finding):
            self.entries_read += 1
            self.fingerprint = zlib.crc32(
                entry["text"].encode("utf-8", "replace"), self.fingerprint
            )
            self._add_to_sample("read", entry)

    def add(self, step: Step) -> None:
        """Take in what a commit did."""
        self.counts.update(step.counts, forgotten=len(step.forgotten), gone=len(step.gone))
        for remarks, made in ((self.skips, step.skips), (self.notices, step.notices)):
            for message, where in made:
                remarks.add(message, where)
        for name, entries in (
            ("new", step.news),
            ("forgotten", step.forgotten),
            ("gone", step.gone),
        ):
            for entry in entries:
                shown = {"text": entry.text, "tags": list(entry.tags), "created": entry.created}
                self._add_to_sample(name, shown)

    def _add_to_sample(self, name: str, entry: dict[str, Any]) -> None:
        if len(self.samples[name]) < (_MOST_GONE if name == "gone" else _SAMPLE_SIZE):
            self.samples[name].append(entry | {"text": entry["text"][:_SAMPLE_CHARACTERS]})

    def require_something(self) -> None:
        """A backup of an empty store is read well. Any other file with no entries is not."""
        if self.entries_read or (self.is_backup and not self.skips.counts):
            return
        why = " ".join(self.skips.sentences()[:3]) or "It has no entries."
        raise InvalidInput(
            f"Nothing could be read from this file. {why} Choose a backup, an export from "
            "a chat, notes or memory product, Markdown, CSV or plain text."
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "ok": True,
            "imported": self.imported,
            "skipped": self.skips.counts.total(),
            "reasons": self.skips.sentences(),
            "notices": self.notices.sentences(),
            "choices": [asdict(choice) for choice in self.choices.values()],
            "format": self.format,
            "into": self.into,
            "source": self.comparison.source or None,
            "changed": self.counts["updated"] - self.counts["renamed"],
            "isNewSource": self.comparison.is_new,
            "goneSample": self.samples["gone"],
            "isBackup": self.is_backup,
            "changes": any(self.counts[name] for name in _CHANGES),
            "present": self.skips.counts[ALREADY_HERE],
            **{name: self.counts[name] for name in _CHANGES + _OTHER_COUNTS},
        }


def outline(finding: Finding) -> dict[str, Any] | None:
    """The text, tags and date of a finding that is an entry."""
    if isinstance(finding, Draft):
        return {"text": finding.text, "tags": finding.tags, "created": finding.created}
    if isinstance(finding, Saved) and finding.kind == "entry":
        fields = finding.fields
        return {
            "text": fields["text"],
            "tags": fields.get("tags", []),
            "created": fields["created"],
        }
    return None
