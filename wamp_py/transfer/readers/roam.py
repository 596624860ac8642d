"""Roam's JSON: a list of pages, each a tree of blocks that may quote one another."""

import re
from collections.abc import Iterator
from typing import Any

from wamp_py.transfer.dates import is_date
from wamp_py.transfer.findings import Finding, Place
from wamp_py.transfer.readers.context import Context
from wamp_py.transfer.readers.fields import as_objects
from wamp_py.transfer.readers.notes import Note, links_in, read_note

NAME = "Roam"

_QUOTE = re.compile(r"\(\(([\w-]{1,40})\)\)")
_TICKS = re.compile(r"\{\{(?:\[\[)?(?:TODO|(DONE))(?:\]\])?\}\}")


def recognises(record: dict[str, Any]) -> bool:
    has_blocks = any("string" in block for block in as_objects(record.get("children")))
    return "title" in record and (has_blocks or "edit-time" in record or "create-time" in record)


def read(pages: list[dict[str, Any]], context: Context) -> Iterator[Finding]:
    quoted = {str(each.get("uid")): text for page in pages for _, text, each in _blocks(page)}
    for page in pages:
        title = str(page.get("title") or "")
        body = "\n".join(f"{'  ' * depth}- {text}" for depth, text, _ in _blocks(page) if text)
        body = _QUOTE.sub(lambda quote: quoted.get(quote[1], quote[0])[:1000], body)
        body = _TICKS.sub(lambda tick: "[x]" if tick[1] else "[ ]", body)
        created = title if is_date(title) else page.get("create-time")
        note = Note(body, "roam", title=title, names=(title,), links=links_in(body))
        note.properties = {"created": created, "updated": page.get("edit-time")}
        note.place = Place("note", context.path, str(page.get("uid") or title))
        yield from read_note(note, context.where(f'page "{title:.60}"'), context)


def _blocks(page: dict[str, Any]) -> Iterator[tuple[int, str, dict[str, Any]]]:
    """Each block in order, with its depth and text."""
    waiting = [(0, block) for block in reversed(as_objects(page.get("children")))]
    while waiting:
        depth, block = waiting.pop()
        yield depth, str(block.get("string") or ""), block
        waiting += ((depth + 1, child) for child in reversed(as_objects(block.get("children"))))
