"""What chat exports have in common: a turn becomes an entry that knows its conversation."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

from wamp_py.language.secrets import mask_text
from wamp_py.transfer.findings import Choice, Draft, Earlier, Finding, Skip
from wamp_py.transfer.readers.context import Context
from wamp_py.transfer.readers.fields import as_object

NOT_A_TURN = "A system, tool or hidden message is not part of the conversation"

_ROLES = {"user": "user", "human": "user", "assistant": "assistant"}


@dataclass(frozen=True)
class Turn:
    role: str  # "user" or "assistant"
    text: str
    time: object
    earlier_text: str | None = None  # as release 0.1 read it
    is_shown: bool = True  # False on a branch that was edited or regenerated


def read_turns(
    turns: Iterable[Turn | str],
    context: Context,
    *,
    source: str,
    session: object,
    title: object = None,
    line: str = "",
) -> Iterator[Finding]:
    """`turns` has, in the place of a message that is left out, the reason why."""
    named = {"conversation": title} if isinstance(title, str) and title else {}
    where = context.place(f'conversation "{mask_text(str(title)):.60}"' if named else line)
    only_mine = bool(context.hints.only_my_messages)
    yield Choice("onlyMyMessages", only_mine)
    position = 0
    for turn in turns:
        if isinstance(turn, str):
            yield Skip(turn, where)
            continue
        earlier = turn.earlier_text or turn.text
        if not turn.is_shown:
            yield Skip("A message was replaced by an edit or another answer", where)
        elif only_mine and turn.role != "user":
            yield Skip("A message is the assistant's, and only yours were asked for", where)
        elif not turn.text.strip():
            yield Skip("A message has no text (it may be a picture or a file)", where)
        else:
            draft = Draft(
                turn.text,
                where,
                tags=[source, turn.role],
                source=source,
                metadata={"role": turn.role, **named},
                session=f"{source}:{session!s:.100}",
                position=position,
                earlier=[Earlier(earlier)] if earlier != turn.text else [],
            )
            yield from context.dated(draft, turn.time)
        # A turn is known again by its position, so those that are left out count too.
        position += bool(earlier.strip())


def text_of(content: object, cleaned: Callable[[str], str] = str) -> str:
    """A message's words. Of a list of parts, reasoning, tool calls and pictures are left out."""
    texts = []
    for part in content if isinstance(content, list) else [content]:
        fields = {"text": part} if isinstance(part, str) else as_object(part)
        is_text = str(fields.get("type", "text")).lower().endswith("text")
        if is_text and not fields.get("thought") and isinstance(fields.get("text"), str):
            texts.append(cleaned(fields["text"]))
    return "\n".join(text for text in texts if text.strip())


def branch(parents: Mapping[str, object], leaf: object) -> list[str]:
    """The messages from the root to `leaf`, without those that were edited or regenerated."""
    path: dict[str, None] = {}
    while isinstance(leaf, str) and leaf in parents and leaf not in path:
        path[leaf] = None
        leaf = parents[leaf]
    return list(reversed(path))


def role_named(name: object) -> str | None:
    """None for a speaker who is neither the person nor the assistant."""
    return _ROLES.get(unicodedata.normalize("NFKC", f"{name!s:.40}").strip(" .").lower())
