"""What the index takes from one entry."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from wamp_py.memory.index.columns import NEVER, digest, text_digest
from wamp_py.memory.values.entry import Entry
from wamp_py.ports import Model
from wamp_py.ranking.conversation import speaker_of
from wamp_py.ranking.lexicon import Analysis, analysed
from wamp_py.ranking.postings import term_hash
from wamp_py.ranking.traits import ABOUT_THE_PERSON, BY_ASSISTANT

_NAMES = ("type", "session", "batch", "tab", "origin", "agent")
_name_digest = lru_cache(maxsize=64)(digest)  # neighbours have the same


class Row(NamedTuple):
    id: str
    words: Analysis
    facts: dict[str, Any]  # a value for each column
    tags: tuple[str, ...]
    passages: bytes


def row_of(model: Model, serial: int, entry: Entry) -> Row:
    embedding = entry.embedding if entry.embedding and entry.embedding.model == model.id else None
    words = analysed(entry.text, (*entry.tags, *_details(entry)))
    facts = _facts(serial, entry, words, embedded=embedding is not None)
    return Row(entry.id, words, facts, entry.tags, embedding.passages if embedding else b"")


def _facts(serial: int, entry: Entry, words: Analysis, *, embedded: bool) -> dict[str, Any]:
    superseded_at = entry.updated if entry.superseded_at is None else entry.superseded_at
    return {
        "serial": serial,
        "live": True,
        "embedded": embedded,
        "model": term_hash(entry.embedding.model) if entry.embedding else 0,
        "pinned": entry.pinned,
        "in_conflict": bool(entry.conflicts),
        "reviewed": bool(entry.reviewed),
        "traits": words.traits | _standing(entry),
        "created": entry.created,
        "expires": NEVER if entry.expires is None else entry.expires,
        "superseded_at": superseded_at if entry.superseded_by else NEVER,
        "length": words.length,
        "position": (entry.position or 0) & 0xFFFFFFFF,
        "speaker": speaker_of(entry.text) if entry.session else 0,
        "on_centre": np.nan,
        "source": _name_digest(entry.imported_from),
        "text": text_digest(entry.text),
        **{name: _name_digest(getattr(entry, name)) for name in _NAMES},
    }


def _standing(entry: Entry) -> int:
    if not entry.session:
        return ABOUT_THE_PERSON * ("about-me" in entry.tags)
    role = (entry.metadata or {}).get("role") or entry.text[:10].lower().partition(":")[0]
    return BY_ASSISTANT * (role == "assistant")


def _details(entry: Entry) -> list[str]:
    """An imported row is found by any of its cells, and a note by its properties."""
    told = (
        entry.details if entry.metadata and entry.author == "import" and not entry.session else {}
    )
    return [words[:1000] for name, words in told.items() if name not in ("file", "id")]
