"""What the panel's routes share: how an entry is shown, and how typed values are read."""

from typing import Any, TypeVar

from wamp_py.app.request import Request
from wamp_py.errors import InvalidInput
from wamp_py.memory.values.entry import Entry

T = TypeVar("T")

EXCERPT_CHARACTERS = 600


def whole(entry: Entry) -> dict[str, Any]:
    # A turn's role is among its tags.
    told = {n: v for n, v in (entry.metadata or {}).items() if n != "role" or not entry.session}
    return entry.to_json() | {
        **({"metadata": told} if told else {}),
        "editor": entry.writer,
        "source": entry.source,
        "conflict": bool(entry.conflicts),
    }


def card(entry: Entry, focus: int = 0) -> dict[str, Any]:
    """Of a long text, only the part that starts at `focus`, so that lists stay light."""
    shown = whole(entry)
    if told := shown.get("metadata"):
        details = entry.details.items()
        shown["metadata"] = {n: words[:EXCERPT_CHARACTERS] for n, words in details if n in told}
    if len(entry.text) <= EXCERPT_CHARACTERS * 1.25:
        return shown
    part = entry.text[focus : focus + EXCERPT_CHARACTERS].strip()
    return shown | {"text": f"…{part}" if focus else part, "excerpt": True}


def required(request: Request, name: str, kind: type[T]) -> T:
    value = request.params.get(name)
    if not isinstance(value, kind):
        raise InvalidInput(f"{request.call.action} needs `{name}`, as {kind.__name__}.")
    return value


def typed_tags(request: Request, name: str) -> list[str]:
    return split_tags(str(request.params.get(name) or ""))


def split_tags(typed: str) -> list[str]:
    """Tags as a person types them into one field."""
    return [tag.strip() for tag in typed.split(",") if tag.strip()]
