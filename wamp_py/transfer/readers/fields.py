"""Records with named fields: rows of a table, JSON objects and front matter."""

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

from wamp_py.transfer.findings import Draft, Finding, Skip
from wamp_py.transfer.readers.context import Context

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
_HASHTAG = re.compile(r"(?<![^\s(,])#(?=[\w/-]*[^\W\d])(\w[\w/-]*)")
_CODE = re.compile(r"^(```|~~~).*?(?:^\1|\Z)|`[^`\n]+`", re.MULTILINE | re.DOTALL)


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


def read_fields(
    record: Mapping[str, Any],
    where: str,
    context: Context,
    roles: Mapping[str, list[str]] | None = None,
    source: str | None = None,
) -> Iterator[Finding]:
    """One draft from a record. Fields with no role of their own become its metadata."""
    known = roles_among(record) if roles is None else roles
    rest = {name: value for name, value in record.items() if value not in (None, "", [], {})}

    def take(role: str, kinds: Any = object) -> Any:
        names = (name for name in known.get(role, ()) if name in rest)
        return next((rest.pop(name) for name in names if isinstance(rest[name], kinds)), None)

    text = take("text", str)
    if text is None:
        yield Skip("It has no text", where)
        return
    draft = Draft(text, where, source=take("source", str) or source, type=take("type", str))
    draft.pinned = str(take("pinned")).lower() in _YES
    while (tags := take("tags")) is not None:
        draft.tags += split_tags(tags)
    created, updated = take("created"), take("updated")
    metadata = _as_metadata(take("metadata"))
    for name in roles_among(metadata).get("tags", ()):
        draft.tags += split_tags(metadata[name])
    draft.metadata = rest | metadata
    yield from context.dated(draft, created, updated)


def split_tags(value: object) -> list[str]:
    """Tags from a list, or from text such as `a, b`, `a;b`, `#a #b` or `["a", "b"]`."""
    if isinstance(value, list):
        named = (tag.get("name") if isinstance(tag, dict) else tag for tag in value)
        parts = [str(tag) for tag in named if isinstance(tag, str | int)]
    elif isinstance(value, str):
        with suppress(ValueError, RecursionError):
            if isinstance(listed := json.loads(value), list):
                return split_tags(listed)
        parts = [part.strip(" '\"[]{}") for part in re.split(r"[,;|\n，、]|\s(?=#\w)", value)]
    else:
        parts = [str(value)] if isinstance(value, int) else []
    return [tag for part in parts if (tag := part.strip().removeprefix("#"))]


def without_code(markdown: str) -> str:
    return _CODE.sub(" ", markdown)


def hashtags(text: str) -> list[str]:
    """#tags, but not headings, issue numbers, URL fragments or anything in code."""
    return _HASHTAG.findall(re.sub(r"\]\(#", "", without_code(text))) if "#" in text else []


def _as_metadata(value: object) -> dict[str, Any]:
    if isinstance(value, str):
        with suppress(ValueError, RecursionError):
            value = json.loads(value, parse_constant=lambda _: None)
    if isinstance(value, dict):
        return value
    return {} if value is None else {"metadata": value}
