"""What chat exports have in common: a turn becomes an entry that knows its conversation."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from wamp_py.language.secrets import mask_text
from wamp_py.loop.block import without_blocks
from wamp_py.loop.messages import LONGEST_TURN
from wamp_py.transfer.dates import Dates
from wamp_py.transfer.findings import Choice, Draft, Finding, Place, Skip
from wamp_py.transfer.readers.context import Context
from wamp_py.transfer.readers.fields import as_object

NOT_A_TURN = "A system, tool or hidden message is not part of the conversation"
REPLACED = "A message was replaced by an edit or another answer"

_ROLES = dict.fromkeys(("user", "human"), "user")
_ROLES |= dict.fromkeys(("assistant", "ai", "model", "bot"), "assistant")


@dataclass(frozen=True)
class Turn:
    role: str  # "user" or "assistant"
    text: str
    time: object


def read_turns(
    turns: Iterable[Turn | str],
    context: Context,
    *,
    source: str,
    session: object,
    title: object = None,
    line: str = "",
    is_followed: bool = True,
) -> Iterator[Finding]:
    """`turns` has, in the place of a message that is left out, the reason why."""
    named = {"conversation": title} if isinstance(title, str) and title else {}
    where = context.where(f'conversation "{mask_text(str(title)):.60}"' if named else line)
    only_mine = bool(context.hints.only_my_messages)
    yield Choice("onlyMyMessages", only_mine)
    position = 0
    for turn in turns:
        if isinstance(turn, str):
            yield Skip(turn, where)
            continue
        if not (text := without_blocks(turn.text).strip()):
            yield Skip("A message has no text (it may be a picture or a file)", where)
        for start in range(0, len(text), LONGEST_TURN):  # as `observe` cuts it
            draft = Draft(text[start : start + LONGEST_TURN], where, [source, turn.role])
            draft.source, draft.metadata = source, {"role": turn.role, **named}
            draft.session, draft.position = f"{source}:{session!s:.100}", position
            draft.place = Place("turn") if is_followed else None
            position += 1
            if only_mine and turn.role != "user":
                yield Skip("A message is the assistant's, and only yours were asked for", where)
            else:
                yield from context.dated(draft, turn.time)


def text_of(content: object, cleaned: Callable[[str], str] = str) -> str:
    """A message's words. Of a list of parts, reasoning, tool calls and pictures are left out."""
    texts = []
    for part in content if isinstance(content, list) else [content]:
        fields = {"text": part} if isinstance(part, str) else as_object(part)
        is_text = str(fields.get("type", "text")).lower().endswith("text")
        if is_text and not fields.get("thought") and isinstance(fields.get("text"), str):
            texts.append(cleaned(fields["text"]))
    return "\n".join(text for text in texts if text.strip())


def shown_among(parents: Mapping[str, object], times: Mapping[str, Any], leaf: object) -> list[str]:
    """The messages from the root to `leaf`, or else to the latest that nothing answers."""
    if not isinstance(leaf, str) or leaf not in parents:
        inner = set(map(str, parents.values()))
        ends = (key for key in reversed(list(parents)) if key not in inner)
        leaf = max(ends, key=lambda key: Dates().read(times[key], "") or 0, default=None)
    path: dict[str, None] = {}
    while isinstance(leaf, str) and leaf in parents and leaf not in path:
        path[leaf] = None
        leaf = parents[leaf]
    return list(reversed(path))


def replaced_among(
    parents: Mapping[str, object], times: Mapping[str, Any], leaf: object
) -> set[str]:
    """For a list of messages: those that are not on the branch last shown, if that can be told."""
    shown = shown_among(parents, times, leaf) if any(parents.values()) else []
    # Where a parent is missing from the file, the thread is broken.
    is_whole = shown and parents[shown[0]] in (None, next(iter(parents.values())))
    return parents.keys() - shown if is_whole else set()


def role_named(name: object) -> str | None:
    """None for a speaker who is neither the person nor the assistant."""
    return _ROLES.get(unicodedata.normalize("NFKC", f"{name!s:.40}").strip(" .").lower())
