"""A change to a large entry, sent as its difference from a version that the folder has."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, cast

from wamp_py.memory.record_checks import checked
from wamp_py.memory.values import records
from wamp_py.memory.values.edits import Edit, edit_between
from wamp_py.memory.values.entry import Entry
from wamp_py.memory.values.mark import Mark
from wamp_py.memory.values.merge import Key, State, generation_of, join, key_of, oldest_generation
from wamp_py.memory.values.versions import EntryState, archived, version_id, whole
from wamp_py.memory.verbs.following import Step
from wamp_py.packing import to_json

SMALL_BYTES = 2000  # An entry that takes no more is sent whole, and so depends on no other file.


class Delta(NamedTuple):
    written: dict[str, Any]  # as a file holds it
    outline: EntryState  # with a stand-in for the text, and only the revisions that are new
    edit: Edit  # from the text of the version that it follows

    @property
    def key(self) -> Key:
        return key_of(self.outline)

    def is_erased_by(self, state: State | None) -> bool:
        if isinstance(state, Mark):
            return isinstance(join(self.outline, state), Mark)
        return state is not None and generation_of(self.outline) < oldest_generation(state)


def delta_of(state: EntryState, step: Step) -> Delta | None:
    """None where the entry is better sent whole."""
    base = _version(state, step.follows)
    if not base or len(to_json(records.to_json(state))) <= SMALL_BYTES:
        return None
    new = {id_: state.history[id_] for id_ in step.revisions if id_ in state.history}
    new.pop(step.follows, None)
    record = records.to_json(EntryState(state.entry, new))
    text = record.pop("text")
    edit = edit_between(base.text, text, step.follows, None) or Edit(step.follows, ())
    about = {"follows": edit.base, "copies": edit.copies, "added": edit.added(text)}
    return read_delta(about | {"entry": record})


def read_delta(written: dict[str, Any]) -> Delta:
    outline = _entry_state(written, "…")
    copies = tuple((int(at), int(start), int(length)) for at, start, length in written["copies"])
    written = written | {"added": str(written["added"])}
    return Delta(written, outline, Edit(str(written["follows"]), copies))


def applied(
    deltas: Sequence[Delta], known: Iterable[State]
) -> tuple[list[EntryState], list[Delta]]:
    """The states that they lead to, and the deltas that follow a version which is not `known`."""
    bases: dict[Key, EntryState] = {}
    results: dict[Key, EntryState] = {}
    wanted = {delta.key for delta in deltas}
    for state in known:
        if isinstance(state, EntryState) and key_of(state) in wanted:
            _join_into(bases, state)
    waiting = sorted(deltas, key=lambda delta: delta.outline.entry.version)
    while True:
        left = []
        for delta in waiting:
            if result := _expanded(delta, bases):
                _join_into(bases, result)
                _join_into(results, result)
            else:
                left.append(delta)
        if len(left) == len(waiting):
            return list(results.values()), left
        waiting = left


def _expanded(delta: Delta, bases: Mapping[Key, EntryState]) -> EntryState | None:
    known = bases.get(delta.key)
    if not known or delta.is_erased_by(known) or not (base := _version(known, delta.edit.base)):
        return None
    entry, new = _entry_state(delta.written, delta.edit.apply(base.text, delta.written["added"]))
    history = {**known.history, **new}
    if base is known.entry and version_id(entry) != delta.edit.base:
        history |= {each.id: each for each in archived(base, entry.updated, entry)}
    history.pop(version_id(entry), None)
    return EntryState(entry, history)


def _version(state: EntryState, id_: str) -> Entry | None:
    if version_id(state.entry) == id_:
        return state.entry
    found = whole([state.history[id_]] if id_ in state.history else [], state.history)
    return next((revision.entry for revision in found), None)


def _entry_state(written: Mapping[str, Any], text: str) -> EntryState:
    return records.entry_from(checked({**written["entry"], "kind": "entry", "text": text}))


def _join_into(states: dict[Key, EntryState], state: EntryState) -> None:
    key = key_of(state)
    states[key] = cast("EntryState", join(states[key], state)) if key in states else state
