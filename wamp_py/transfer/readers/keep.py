"""Google Keep, from Takeout: a JSON file for each note."""

from collections.abc import Iterator
from typing import Any

from wamp_py.transfer.findings import Draft, Earlier, Finding, Skip
from wamp_py.transfer.readers.context import Context
from wamp_py.transfer.readers.fields import as_list, as_object, earlier_reading, filled
from wamp_py.transfer.readers.html_text import html_text
from wamp_py.transfer.readers.notes import parts_of
from wamp_py.transfer.readers.tags import split_tags

NAME = "Google Keep"


def recognises(record: dict[str, Any]) -> bool:
    has_a_body = "textContent" in record or "listContent" in record
    return "userEditedTimestampUsec" in record or ("isTrashed" in record and has_a_body)


def read(record: dict[str, Any], line: str, context: Context) -> Iterator[Finding]:
    where = context.member or line
    if record.get("isTrashed"):
        yield Skip("A note is in the trash", where)
        return
    items = [
        each for each in map(as_object, as_list(record.get("listContent"))) if each.get("text")
    ]
    checklist = "\n".join(
        f"- [{'x' if item.get('isChecked') else ' '}] {item['text']}" for item in items
    )
    body = record.get("textContent") or html_text(str(record.get("textContentHtml") or ""))
    links = [each.get("url") for each in map(as_object, as_list(record.get("annotations")))]
    pieces = [
        record.get("title"),
        body,
        checklist,
        *(url for url in links if str(url) not in str(body)),
    ]
    text = "\n\n".join(
        piece.strip() for piece in pieces if isinstance(piece, str) and piece.strip()
    )
    created = record.get("createdTimestampUsec")
    for number, part in enumerate(parts_of(text)):
        draft = Draft(part, where, split_tags(record.get("labels")), source="google-keep")
        draft.pinned = record.get("isPinned") is True
        draft.metadata = filled({"archived": record.get("isArchived") or None})
        draft.identity = f"{context.member} {created}#{number}" if context.member else ""
        draft.earlier = _earlier(record, items, context)
        yield from context.dated(draft, created, record.get("userEditedTimestampUsec"))


def _earlier(
    record: dict[str, Any], items: list[dict[str, Any]], context: Context
) -> list[Earlier]:
    """Release 0.1 made an entry of each item of a checklist."""
    parts = [Earlier(str(item["text"]), None, is_part=True) for item in items]
    return earlier_reading(record, context) + [each for each in parts if each.text.strip()]
