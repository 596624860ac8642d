"""What note apps have in common: a note becomes one entry, with its title, tags and links."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote

from wamp_py.memory.limits import MAX_TEXT_CHARACTERS as MAX_TEXT
from wamp_py.memory.values.entry import as_words
from wamp_py.transfer.dates import is_date
from wamp_py.transfer.findings import Draft, Finding, Link, Notice, Place
from wamp_py.transfer.normal_form import normalised
from wamp_py.transfer.readers.context import Context
from wamp_py.transfer.readers.fields import filled, roles_among
from wamp_py.transfer.readers.tags import hashtags, split_tags, without_code, without_links

IN_THE_TRASH = "A note is in the trash"

_WIKI_LINK = re.compile(r"\[\[([^\[\]|#^\n]+)[^\[\]\n]{0,300}\]\]")
_FILE_LINK = re.compile(r"\]\(<?([^():\n]{1,1000})\.(?:md|html)(?:#[^()\n]{0,300})?>?\)")
_ATTACHMENT = re.compile(r"\.(png|jpe?g|gif|svg|webp|pdf|mp[34]|m4a|wav|canvas|base)$", re.I)
_HEADINGS_AND_EMBEDS = re.compile(r"^#+ .*|!\[\[[^\[\]\n]*\]\]", re.MULTILINE)
_EMBEDDED_FILE = re.compile(r"(?<=;base64,)[A-Za-z\d+/]{1000,}=*")
_UNTITLED = re.compile(r"(?:# )?Untitled(?: \d+| Note)?")


@dataclass
class Note:
    body: str
    source: str
    file: str = ""
    title: str = ""  # what its app shows above it, which is often the file's name
    properties: dict[str, Any] = field(default_factory=dict)
    day: str | None = None  # its date, unless a property gives one
    place: Place = field(default_factory=Place)
    names: tuple[str, ...] = ()  # what links may call it, besides its path, title and aliases
    links: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    pinned: bool = False


def read_note(note: Note, where: str, context: Context) -> Iterator[Finding]:
    properties = filled(note.properties)
    roles = roles_among(properties)
    tags = [tag for name in roles.get("tags", ()) for tag in split_tags(properties.pop(name))]
    created, updated = (
        next((properties.pop(name) for name in roles.get(role, ())), None)
        for role in ("created", "updated")
    )
    named = {name.lower(): value for name, value in properties.items()}
    titles = (note.title, as_words(named.get("title", "")).strip())
    text, embedded = _EMBEDDED_FILE.subn("…", _text(note, titles, properties))
    if embedded:
        yield Notice("A picture or file inside a note was left out", where)
    path = (
        str(PurePosixPath(context.member).with_suffix("")) if context.member and note.file else ""
    )
    aliases = split_tags(named.get("aliases") or named.get("alias"))
    own_name = path or next(iter(note.names), "") or where
    names = tuple(filter(None, (own_name, *_tails(path), *titles, *note.names, *aliases)))
    for number, part in enumerate(parts_of(text)):
        # Of Bear's "#two words#", the first word is no tag of its own.
        inline = [t for t in hashtags(part) if not any(n.startswith(f"{t} ") for n in note.tags)]
        draft = Draft(part, where, note.tags + tags + inline, source=note.source)
        draft.metadata = properties | ({"file": note.file} if note.file else {})
        draft.names, draft.pinned = () if number else names, note.pinned
        draft.place = note.place._replace(part=number)
        yield from context.dated(draft, created or note.day, updated)
    if text:
        yield from (Link(own_name, target, "links_to", where) for target in note.links)


def links_in(text: str) -> list[str]:
    """The notes that [[wiki links]] and links to files lead to."""
    prose = without_code(text)
    targets = [*_WIKI_LINK.findall(prose), *map(unquote, _FILE_LINK.findall(prose))]
    names = (re.sub(r"^(\.{0,2}/)+|\.md$|\\$", "", target.strip()) for target in targets)
    return [name for name in dict.fromkeys(names) if name and not _ATTACHMENT.search(name)]


def parts_of(text: str) -> Iterator[str]:
    """A note too long for one entry is cut at a heading, a paragraph or a line."""
    start = 0
    while len(text) - start > MAX_TEXT:
        window = (start + MAX_TEXT // 4, start + MAX_TEXT * 3 // 4)
        cuts = (text.rfind(mark, *window) for mark in ("\n#", "\n\n", "\n", " "))
        end = next((cut for cut in cuts if cut > 0), window[1])
        yield text[start:end]
        start = end
    yield text[start:]


def titled(title: str, text: str) -> str:
    """`text` below `title`, unless its first line says as much."""
    opening = words_of(text[:300].partition("\n")[0])
    return text if set(words_of(title)) <= set(opening) else f"{title}\n\n{text}"


def words_of(text: str) -> list[str]:
    """In lower case and without accents."""
    return re.findall(r"[^\W_]+", re.sub(r"[\u0300-\u036f]", "", normalised("NFD", text.lower())))


def _text(note: Note, titles: tuple[str, ...], properties: dict[str, Any]) -> str:
    """The body, below each title that it does not start with. Properties stand in for no body."""
    text = note.body
    if not _HEADINGS_AND_EMBEDS.sub("", text).strip():
        told = (each for each in properties.items() if each[0].lower() != "title")
        lines = "\n".join(f"{name}: {without_links(as_words(value))}" for name, value in told)
        text = f"{lines}\n\n{text}".strip() if not text.startswith("# ") else f"{text}\n\n{lines}"
    for title in reversed(titles):
        text = text if is_date(title) else titled(title, text)
    return "" if _UNTITLED.fullmatch(text.strip()) else text.strip()


def _tails(path: str) -> list[str]:
    """A link gives as much of the path as it needs: people/Ann, or just Ann."""
    steps = path.split("/")
    return ["/".join(steps[start:]) for start in range(1, len(steps))]
