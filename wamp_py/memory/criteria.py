"""Which entries a listing or a search may return. Criteria apply before results are cut."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from wamp_py.memory.values.entry import Entry


@dataclass(frozen=True)
class Criteria:
    tags: Sequence[str] = ()  # all of these, in any case
    any_tags: Sequence[str] = ()  # at least one of these
    types: Sequence[str] = ()
    since: int | None = None
    until: int | None = None
    as_of: int | None = None  # what was current then, rather than now
    pinned: bool = False  # only pinned entries
    in_conflict: bool = False  # only entries with two wordings for the person to choose between
    superseded: bool = False  # superseded entries too
    reviewed: bool = False  # only entries that carry a decision from Review
    turns: bool | None = None  # only the turns of conversations, or only the rest
    captured: bool | None = None  # only the turns that `observe` stored, or only the rest
    session: str | None = None
    except_session: str | None = None
    batch: str | None = None
    origin: str | None = None
    agent: str | None = None
    # What the index cannot tell. It is asked of entries in the order of the results.
    test: Callable[[Entry], bool] | None = None


CURRENT = Criteria()
NOT_CAPTURED = Criteria(captured=False)
WITH_SUPERSEDED = Criteria(superseded=True)
