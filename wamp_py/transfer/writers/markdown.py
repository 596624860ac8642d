"""Entries as a Markdown page. Their text is quoted, and can load or run nothing."""

import html
import json
import re
from collections.abc import AsyncIterator

from wamp_py.transfer.cells import tags_line
from wamp_py.transfer.dates import written
from wamp_py.transfer.writers import Records

EXTENSION, MEDIA_TYPE = "md", "text/markdown"
MARK = "<!-- wamp-py: entries to read. Only a backup keeps history and relations. -->"
TAGS, DETAILS = "Tags: ", "Details: "

_FLAGS = {"pinned": "pinned", "superseded_by": "superseded"}
_UNSEEN_FIELDS = ("space", "id", "updated", "superseded_by", "made_in")  # for importing it again

# HTML, pictures and links. Entities are the one escape that every dialect of Markdown honours.
_ENTITIES = {"<": "&lt;", "(": "&#40;", ":": "&#58;", "&": "&amp;"}
_ACTIVE = re.compile(r"<(?=[\w/!?])|(?<=\])[(:]|&(?=#?\w+;)")
_ESCAPED = re.compile("|".join(_ENTITIES.values()))


async def write(records: Records) -> AsyncIterator[str]:
    yield f"{MARK}\n"
    async for kind, fields in records:
        if kind == "space":
            name = " ".join((fields.get("name") or fields["id"]).split())
            yield f"\n# {escape(name)}\n"
        elif kind == "entry":
            flags = [flag for name, flag in _FLAGS.items() if fields.get(name)]
            lines = re.split(r"\r\n?|\n", escape(fields["text"]))
            yield f"\n## {' · '.join([written(fields['created']), *flags])}\n\n"
            yield _comment({name: fields[name] for name in _UNSEEN_FIELDS if name in fields})
            yield "".join(f"> {line}\n" if line else ">\n" for line in lines)
            if tags := fields.get("tags"):
                yield f"\n{TAGS}{escape(tags_line(tags))}\n"
            if metadata := fields.get("metadata"):
                yield f"\n{DETAILS}{escape(json.dumps(metadata, ensure_ascii=False))}\n"


def escape(text: str) -> str:
    return _ACTIVE.sub(lambda found: _ENTITIES[found[0]], text)


def unescape(text: str) -> str:
    return _ESCAPED.sub(lambda found: html.unescape(found[0]), text)


def _comment(fields: dict[str, object]) -> str:
    inert = re.sub(r"[<>]|-(?=-)", lambda found: f"\\u{ord(found[0]):04x}", json.dumps(fields))
    return f"<!-- {inert} -->\n\n"
