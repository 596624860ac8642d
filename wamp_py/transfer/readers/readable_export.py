"""Our own CSV and Markdown exports, read back. Each entry says where it came from."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from wamp_py.errors import InvalidInput
from wamp_py.memory.limits import check_name
from wamp_py.packing import parsed
from wamp_py.transfer.cells import tags_in
from wamp_py.transfer.dates import written
from wamp_py.transfer.findings import Choice, Draft, Finding, Format, Home
from wamp_py.transfer.readers.context import Context
from wamp_py.transfer.readers.fields import as_metadata, is_yes
from wamp_py.transfer.writers.markdown import DETAILS, MARK, TAGS, unescape
from wamp_py.transfer.writers.table import space_check

_COMMENT = re.compile(r"<!-- (\{.*\}) -->")


def is_our_table(columns: list[str]) -> bool:
    return {"text", "created", "space", "superseded_by", "id"} <= set(map(_as_written, columns))


def _as_written(column: str) -> str:
    """Someone may have tidied "superseded_by" into "Superseded By"."""
    return column.lower().replace(" ", "_")


def is_our_page(head: str) -> bool:
    return head.startswith(MARK)


def read_row(
    row: dict[str, str], where: str, context: Context, is_superseded: bool = False
) -> Iterator[Finding]:
    row = {_as_written(name): cell for name, cell in row.items()}
    draft = Draft(row.get("text", ""), where, tags_in(row.get("tags", "")))
    draft.pinned = is_yes(row.get("pinned"))
    names = ("space", "space_id", "id", "superseded_by", "made_in")
    name, space, entry_id, successor, made_in = (_as_name(row.get(each, "")) for each in names)
    is_superseded |= bool(row.get("superseded_by"))
    is_moved = bool(name) and row.get("space_check", "") not in ("", space_check(name or ""))
    made_in, space = made_in or space, None if is_moved else space
    draft.home = Home(
        name or "", space, entry_id, successor, is_superseded, is_moved, made_in, tuple(row)
    )
    draft.place, draft.metadata = None, as_metadata(row.get("metadata") or None)
    yield Choice("intoThisSpace", bool(context.hints.into_this_space))
    yield from context.dated(draft, row.get("created"), row.get("updated"))


def _as_name(cell: str) -> str | None:
    """None for a cell that is empty, or could be no id or name of ours."""
    with suppress(InvalidInput):
        return check_name(cell, "An id")
    return None


def read_page(lines: Iterable[str], context: Context) -> Iterator[Finding]:
    yield Format("Markdown export")
    space_name = ""
    for number, (heading, *body) in _sections(lines):
        if heading.startswith("# "):
            space_name = unescape(heading.removeprefix("# "))
            continue
        created, *flags = heading.removeprefix("## ").split(" · ")
        row, text = {"space": space_name, "created": created, "tags": ""}, []
        for line in body:
            if line.startswith(TAGS):
                row["tags"] = unescape(line.removeprefix(TAGS))
            elif line.startswith(DETAILS):
                row["metadata"] = unescape(line.removeprefix(DETAILS))
            elif comment := _COMMENT.fullmatch(line):
                row |= _unseen_fields(comment[1])
            else:
                text.append(re.sub(r"^> ?", "", line))
        row |= {"text": unescape("\n".join(text)), "pinned": str("pinned" in flags)}
        yield from read_row(row, context.where(f"line {number}"), context, "superseded" in flags)


def _unseen_fields(comment: str) -> dict[str, str]:
    fields = parsed(comment, {})
    with suppress(KeyError, TypeError, ValueError, OverflowError):
        fields["updated"] = written(fields["updated"])  # a bare number's unit would be guessed
    return {"space_id" if name == "space" else name: str(value) for name, value in fields.items()}


def _sections(lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
    """The lines from each heading to the next, with the heading's number."""
    start, section = 0, list[str]()
    for number, line in enumerate(lines, 1):
        if line.startswith(("# ", "## ")):
            if section:
                yield start, section
            start, section = number, []
        if start:
            section.append(line.removesuffix("\n"))
    if section:
        yield start, section
