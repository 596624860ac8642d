"""Records with named fields: rows of a table, JSON objects and a note's properties."""

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from wamp_py.memory.values.entry import as_words
from wamp_py.transfer.dates import is_date
from wamp_py.transfer.findings import Draft, Finding, Place, Skip
from wamp_py.transfer.readers.context import Context
from wamp_py.transfer.readers.tags import split_tags

ONLY_METADATA = "A field is kept among the entry's details, and not in its text"
TIME_OF_DAY = re.compile(r"\d\d?[:.h]\d\d(:\d\d)?(\s*[ap]m)?|\d\d?\s*[ap]m", re.IGNORECASE)
UNNAMED = re.compile(r"column \(\d+\)")  # what a column with no header is called

# Names are compared without case, accents or punctuation. Earlier names win.
_SYNONYMS = {
    "text": "text memory content body note entry fact observation message lore statement comment "
    "description details summary remark inhalt notiz erinnerung beschreibung texte contenu texto "
    "contenido nota testo tekst 内容 文本 memo title subject",
    "tags": "tag label keyword category categories topic thread hashtag schlagworte schlagworter "
    "stichworte kategorie kategorien etiquette motscles categorie etiqueta categoria 标签 タグ",
    "created": "created creation timestamp date datetime time when ts create added recorded saved "
    "posted published logged day datum erstellt erstelltam zeitstempel fecha data 日期 日付",
    "updated": "updated modified edited update changed lastmod",
    "source": "source",
    "type": "type",
    "pinned": "pinned starred favorite favourite",
    "metadata": "metadata",
}
_RANKS = {
    name: (role, rank)
    for role, names in _SYNONYMS.items()
    for rank, name in enumerate(names.split())
}
# Words that may stand beside a name: "Date created", "Note text", "tag_list", "Last modified".
_QUALIFIERS = {
    *("at", "on", "of", "last", "date", "time", "timestamp", "text", "list", "names"),
    *("utc", "iso", "unix", "epoch", "ms", "millis", "usec"),
}
_SUBJECTS = {"memory", "note", "entry", "message", "full", "item", "the", "my"}
_YES = {"true", "yes", "y", "1", "x", "wahr", "ja", "vrai", "oui", "✓"}
_NO = {"false", "no", "n", "0", "falsch", "nein", "faux", "non"}
_TITLE = re.compile(
    r"(?:(?:full|display|contact|note|page)[ _-]?)?(?:name|title)|subject|person|who|speaker"
    r"|titel|titre|t[ií]tulo|titolo|nom|nombre|nome|naam|名前|姓名|标题|タイトル",
    re.IGNORECASE,
)
_NAME_PART = re.compile(r"(?:first|given|middle|last|family|sur|vor|nach)[ _-]?name", re.IGNORECASE)
_UUID = re.compile(r"[\da-f]{8}(?:-?[\da-f]{4}){4}[\da-f]{8}", re.IGNORECASE)
_DELETION = re.compile(
    r"(?P<state>state|status)|(?:is|in)?[ _]?(?:deleted|trash(?:ed)?)(?:[ _]?(?:at|on|time))?",
    re.IGNORECASE,
)


@lru_cache(maxsize=1024)
def role_of(name: str) -> tuple[str, int] | None:
    """What a field of this name holds, and how far down the list of synonyms it is."""
    if len(name) > 40:
        return None
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|\(.*?\)|\[.*?\]", " ", name)
    plain = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFD", spaced))
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", plain).lower())
    candidates = [
        words,
        [word for word in words if word not in _QUALIFIERS],
        [word for word in words if word not in _SUBJECTS],
        [word for word in words if word not in _QUALIFIERS - {"date", "time", "timestamp"}],
    ]
    for joined in map("".join, candidates):
        bare = re.sub(r"^date|(at|on|date|time)$", "", joined)
        singular = re.sub(r"ies$", "y", joined).removesuffix("s")
        for key in (joined, singular):
            if key in _RANKS:
                return _RANKS[key]
        if _RANKS.get(bare, ("",))[0] in ("created", "updated"):
            return _RANKS[bare]
    return None


def roles_among(names: Iterable[str]) -> dict[str, list[str]]:
    """For each role, the names that may have it, likeliest first."""
    roles: dict[str, list[str]] = {}
    for (role, _), name in sorted((found, name) for name in names if (found := role_of(name))):
        roles.setdefault(role, []).append(name)
    return roles


def is_title(name: str) -> bool:
    """Whether a field of this name says who or what its record is about."""
    return bool(_TITLE.fullmatch(name) or _NAME_PART.fullmatch(name))


def is_prose(name: str) -> bool:
    return not is_title(name) and (role_of(name) or "")[:1] == ("text",)


def is_yes(value: object) -> bool:
    return str(value).lower() in _YES


def is_yes_or_no(value: object) -> bool:
    return str(value).lower() in _YES | _NO


def read_fields(
    record: Mapping[str, Any],
    where: str,
    context: Context,
    *,
    roles: Mapping[str, list[str]] | None = None,
    text_fields: Sequence[str] = (),
    source: str | None = None,
    place: Place | None = None,
) -> Iterator[Finding]:
    """One draft from a record. Fields with no role of their own become its metadata.

    `text_fields` make up its text; without them, the likeliest field alone does.
    """
    known = roles_among(record) if roles is None else roles
    rest = filled(record)
    if _is_deleted(rest):
        yield Skip("It is marked as deleted", where)
        return

    def first(role: str, kinds: Any = object) -> str:
        names = (name for name in known.get(role, ()) if name in rest)
        return next((name for name in names if isinstance(rest[name], kinds)), "")

    def take(role: str, kinds: Any = object) -> Any:
        return rest.pop(name) if (name := first(role, kinds)) else None

    main = first("text", str)
    written = {name: rest[name] for name in text_fields or [main] if name and name in rest}
    # "81" says nothing without "Weight". One column that the person chose needs no name.
    is_named = len(text_fields) > (1 if context.hints.text_columns else 0)
    draft = Draft(as_text(written) if is_named else as_words([*written.values()]), where)
    if main in written:
        del rest[main]
    own_id = str(next((rest[name] for name in rest if name.lower() in ("id", "uuid")), ""))
    first_cell = Place("row", context.path, draft.text.strip().partition("\n")[0])
    # A short id may be a row's number, which the next export gives to another.
    draft.place = place or (Place("id", name=own_id) if _UUID.fullmatch(own_id) else first_cell)
    draft.source, draft.type = take("source", str) or source, rest.get(first("type", str))
    if not text_fields:  # an app's own type is no detail to show
        take("type", str)
    if is_yes_or_no(rest.get(first("pinned"))):
        draft.pinned = is_yes(take("pinned"))
    while (tags := take("tags")) is not None:
        draft.tags += split_tags(tags)
    # A time of day completes the date, and stays among the details.
    times = [n for n in known.get("created", ()) if TIME_OF_DAY.fullmatch(str(rest.get(n)))]
    days = [n for n in known.get("created", ()) if n in rest and n not in times]
    created, updated = rest.pop(days[0]) if days else None, take("updated")
    if times and isinstance(created, str) and is_date(f"{created} {rest[times[0]]}"):
        created = f"{created} {rest[times[0]]}"
    metadata = as_metadata(take("metadata"))
    for name in roles_among(metadata).get("tags", ()):
        draft.tags += split_tags(metadata[name])
    draft.metadata = rest | metadata
    if text_fields and not draft.text:
        draft.text = as_text({name: cell for name, cell in rest.items() if name.lower() != "id"})
    yield from context.dated(draft, created, updated)


def filled(record: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in record.items() if value not in (None, "", [], {})}


def as_text(fields: Mapping[str, Any]) -> str:
    """A line for each field: the title first, and the others by name unless they are prose."""
    title = list(filter(_NAME_PART.fullmatch, fields)) or list(filter(is_title, fields))[:1]
    prose = next(filter(is_prose, fields), None)
    lines = [" ".join(as_words(fields[name]) for name in title)] if title else []
    for name, value in fields.items():
        if name not in title:
            is_bare = name == prose or UNNAMED.fullmatch(name)
            lines.append(as_words(value) if is_bare else f"{name}: {as_words(value)}")
    return "\n".join(lines)


def as_object(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def as_objects(value: object) -> list[dict[str, Any]]:
    return list(map(as_object, as_list(value)))


def _is_deleted(fields: Mapping[str, Any]) -> bool:
    for name, value in fields.items():
        if found := _DELETION.fullmatch(name):
            said = str(value).lower()
            if found["state"]:
                is_deleted = said in ("deleted", "trashed")
            else:
                is_deleted = said in _YES or (said not in _NO and said[:1].isdigit())
            if is_deleted:
                return True
    return False


def as_metadata(value: object) -> dict[str, Any]:
    if isinstance(value, str):
        with suppress(ValueError, RecursionError):
            value = json.loads(value, parse_constant=lambda _: None)
    if isinstance(value, dict):
        return value
    return {} if value is None else {"metadata": value}
