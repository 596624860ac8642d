"""Entries as CSV, one a row, for a spreadsheet."""

import csv
import io
import json
from collections.abc import AsyncIterator, Iterable

from wamp_py.memory.values.entry import checksum
from wamp_py.transfer.cells import guard, tags_line
from wamp_py.transfer.dates import written
from wamp_py.transfer.writers import Records

EXTENSION, MEDIA_TYPE = "csv", "text/csv"

_COLUMNS = (
    *("text", "tags", "created", "updated", "pinned", "author", "space", "superseded_by", "id"),
    *("space_id", "metadata", "made_in", "space_check"),
)


async def write(records: Records) -> AsyncIterator[str]:
    yield "\ufeff" + ",".join(_COLUMNS) + "\r\n"  # without the mark, Excel takes it for ANSI
    space_name = ""
    async for kind, fields in records:
        if kind == "space":
            space_name = fields.get("name") or fields["id"]
        elif kind == "entry":
            metadata = fields.get("metadata")
            cells = fields | {
                "tags": tags_line(fields.get("tags", ())),
                "created": written(fields["created"]),
                "updated": written(fields["updated"]),
                "pinned": "yes" if fields.get("pinned") else "",
                "space": space_name,
                "space_id": fields["space"],
                "metadata": json.dumps(metadata, ensure_ascii=False) if metadata else "",
                "space_check": space_check(space_name),
            }
            yield _row(guard(cells.get(column, "")) for column in _COLUMNS)


def space_check(name: str) -> str:
    """Tells a row that was given another space from one whose space has been renamed since."""
    return f"c{checksum(name.strip().casefold())}"  # the letter keeps it from being a number


def _row(cells: Iterable[str]) -> str:
    # All are quoted, or a spreadsheet that splits at ";" would find a formula in "a;=1+1".
    row = io.StringIO()
    csv.writer(row, quoting=csv.QUOTE_ALL).writerow(cells)
    return row.getvalue()
