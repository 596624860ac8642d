"""Tags as other products write them: in a list, in a cell, or as #tags in the text."""

import json
import re
import unicodedata
from contextlib import suppress

_WIKI_LINK = re.compile(r"\[\[([^\[\]|#\n]+)[^\[\]\n]{0,300}\]\]")
_WEB_LINK = re.compile(r"\[([^\[\]\n]+)\]\([^()\n]*\)")
# \w lacks the vowel signs of Hindi and Thai, loose accents, and the joiners of Persian.
_MARKS = "".join(c for c in map(chr, range(0x300, 0x3100)) if unicodedata.category(c)[0] == "M")
_IN_A_TAG = rf"[\w{_MARKS}\u200c\u200d/-]"
_HASHTAG = re.compile(rf"(?<![^\s(,])#(?:\[\[([^\[\]\n]+)\]\]|(?=[\w/-]*[^\W\d])(\w{_IN_A_TAG}*))")
_CODE = re.compile(r"^[ \t-]*(```|~~~).*?(?:^[ \t]*\1|\Z)|`[^`\n]+`", re.MULTILINE | re.DOTALL)
_MARKUP = re.compile(r"\]\(#|<[a-zA-Z][^<>]*>|(?<!#)\[\[[^\[\]\n]*\]\]")
_COLOUR = re.compile(r"[\da-f]{3,4}|[\da-f]{6}|[\da-f]{8}", re.IGNORECASE)
# Words that happen to be written with hexadecimal digits alone.
_NOT_A_COLOUR = re.compile(
    r"ace|add|b[ae]d|bee|ca[bd]|dad|dec|fa[bd]|fda|fe[bde]|[a-e]2[bce]|babe|bead|beef|cafe|dea[df]"
    r"|fa[cd]e|feed|decade|facade|(?:dec|feb)\d+",
    re.IGNORECASE,
)


def split_tags(value: object) -> list[str]:
    """Tags from a list, or from text such as `a, b`, `a;b`, `#a #b`, `[[a]]` or `["a", "b"]`."""
    if isinstance(value, str):
        with suppress(ValueError, RecursionError):
            if isinstance(listed := json.loads(value), list):
                return split_tags(listed)
        names = without_links(re.sub(r"(?<=\]\])\s+(?=\[\[)", ",", value))
        value = [name.strip(" '\"[]{}") for name in re.split(r"[,;|\n，、]|\s(?=#\w)", names)]
    tags = []
    for member in value if isinstance(value, list) else [value]:
        name = member.get("name") if isinstance(member, dict) else member
        if isinstance(name, list):  # to YAML, a bare [[link]] is a list in a list
            tags += split_tags(name)
        elif isinstance(name, str | int):
            tag = without_links(str(name)).strip()
            is_a_piece = tag.count("[") != tag.count("]")  # of a list that was split at its commas
            is_a_list = tag.startswith("[") and tag.endswith("]")
            tags += split_tags(tag) if is_a_list else [tag.strip(" '\"[]") if is_a_piece else tag]
    tags = [tag.removeprefix("#") for tag in tags]
    return list(filter(None, tags))


def hashtags(text: str) -> list[str]:
    """#tags, but not headings, colours, issue numbers, URL fragments or anything in code."""
    if "#" not in text:
        return []
    found = _HASHTAG.findall(_MARKUP.sub(" ", without_code(text)))
    return [linked or tag for linked, tag in found if not _is_colour(tag)]


def without_code(markdown: str) -> str:
    return _CODE.sub(" ", markdown)


def without_links(text: str) -> str:
    return _WEB_LINK.sub(r"\1", _WIKI_LINK.sub(r"\1", text))


def _is_colour(tag: str) -> bool:
    return bool(_COLOUR.fullmatch(tag)) and not _NOT_A_COLOUR.fullmatch(tag)
