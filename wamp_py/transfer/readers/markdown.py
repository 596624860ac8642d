"""Markdown notes. A note is one entry; a journal or a bare list is one entry a day or item."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote

from wamp_py.memory.limits import MAX_TEXT_CHARACTERS as MAX_TEXT
from wamp_py.transfer.dates import is_date
from wamp_py.transfer.findings import Draft, Finding, Format, Link
from wamp_py.transfer.readers import front_matter, plain_text
from wamp_py.transfer.readers.context import Context
from wamp_py.transfer.readers.fields import hashtags, roles_among, split_tags, without_code
from wamp_py.transfer.readers.plain_text import BULLET, HEADING

NAME = "Markdown notes"
SUFFIXES = (".md", ".markdown", ".mdx")

_WIKI_LINK = re.compile(r"\[\[([^\[\]|#^\n]+)[^\[\]\n]{0,300}\]\]")
_FILE_LINK = re.compile(r"\]\(<?([^():\n]{1,300})\.md(?:#[^()\n]{0,300})?>?\)")
_ATTACHMENT = re.compile(r"\.(png|jpe?g|gif|svg|webp|pdf|mp[34]|m4a|wav|canvas)$", re.IGNORECASE)
_NOTION_ID = re.compile(r" [0-9a-f]{32}$")


def recognises(head: str) -> bool:
    return front_matter.split(head)[0] is not None or any(map(HEADING.match, head.split("\n")))


def read(note: str, context: Context) -> Iterator[Finding]:
    properties, body = front_matter.split(note)
    # In a zip, other notes may link to this one, so it stays whole.
    alone = properties is None and not context.member
    if alone and _is_list(body):
        yield from plain_text.read(body.split("\n"), context, NAME)
        return
    yield Format(NAME)
    sections = _sections(body) if alone else [(1, "", body)]
    for number, heading, text in sections:
        where = context.place(f"line {number}" if len(sections) > 1 or not context.member else "")
        yield from _read_note(text.strip(), heading, dict(properties or {}), where, context)


def _read_note(
    body: str, heading: str, properties: dict[str, Any], where: str, context: Context
) -> Iterator[Finding]:
    path = str(PurePosixPath(context.member).with_suffix("")) if context.member else ""
    stem = path.rpartition("/")[2]
    roles = roles_among(properties)
    links = _links(f"{properties}\n{body}")
    tags = [tag for name in roles.get("tags", ()) for tag in split_tags(properties.pop(name))]
    created, updated = (
        next((properties.pop(name) for name in roles.get(role, ()) if properties[name]), None)
        for role in ("created", "updated")
    )
    created = created or next(filter(is_date, (heading, stem, stem[:10])), None)
    named = {name.lower(): value for name, value in properties.items()}
    title = str(named.get("title") or _NOTION_ID.sub("", stem))
    aliases = split_tags(named.get("aliases") or named.get("alias"))
    # Note apps show the file's name as the title, and the text often does not repeat it.
    if body and title and not body.startswith("# ") and not is_date(title):
        body = body if body.startswith(title) else f"{title}\n\n{body}"
    own_name = path or where
    names = (own_name, *_tails(path), title, heading, *aliases)
    for part, text in enumerate(_parts(body)):
        draft = Draft(text, where, tags + hashtags(text), source="markdown")
        draft.metadata = properties | ({"file": context.member} if path else {})
        draft.names = () if part else tuple(filter(None, names))
        yield from context.dated(draft, created, updated)
    if body:
        yield from (Link(own_name, target, "links_to", where) for target in links)


def _tails(path: str) -> list[str]:
    """A link gives as much of the path as it needs: people/Ann, or just Ann."""
    steps = path.split("/")
    return ["/".join(steps[start:]) for start in range(1, len(steps))]


def _links(text: str) -> list[str]:
    prose = without_code(text)
    targets = [*_WIKI_LINK.findall(prose), *map(unquote, _FILE_LINK.findall(prose))]
    names = (re.sub(r"^(\.{0,2}/)+|\.md$|\\$", "", target.strip()) for target in targets)
    return [name for name in dict.fromkeys(names) if name and not _ATTACHMENT.search(name)]


def _is_list(body: str) -> bool:
    lines = [line for line in body.split("\n") if line.strip() and not HEADING.match(line)]
    return len(lines) > 1 and all(BULLET.match(line) or line[0] in " \t" for line in lines)


def _sections(body: str) -> list[tuple[int, str, str]]:
    """Line number, heading and text of each part that a top-level or dated heading starts."""
    sections: list[tuple[int, str, list[str]]] = [(1, "", [])]
    in_code = False
    for number, line in enumerate(body.split("\n"), 1):
        in_code ^= line.startswith(("```", "~~~"))
        heading = None if in_code else HEADING.match(line)
        if heading and (heading[1] == "#" or is_date(heading[2])):
            sections.append((number, heading[2].strip(), []))
        sections[-1][2].append(line)
    found = [(number, title, "\n".join(lines).strip()) for number, title, lines in sections]
    with_text = [part for part in found if part[2] and not HEADING.fullmatch(part[2])]
    return with_text or [(1, "", body)]


def _parts(text: str) -> Iterator[str]:
    """A note too long for one entry is cut at a heading, a paragraph or a line."""
    start = 0
    while len(text) - start > MAX_TEXT:
        window = (start + MAX_TEXT // 4, start + MAX_TEXT * 3 // 4)
        cuts = (text.rfind(mark, *window) for mark in ("\n#", "\n\n", "\n", " "))
        end = next((cut for cut in cuts if cut > 0), window[1])
        yield text[start:end]
        start = end
    yield text[start:]
