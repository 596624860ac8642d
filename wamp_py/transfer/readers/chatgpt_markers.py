"""Takes out the markers that ChatGPT's own page draws as citations, chips or pictures."""

import re

from wamp_py.packing import parsed
from wamp_py.transfer.readers.fields import as_list

# In private-use characters: U+E200 starts one, U+E202 parts its fields and U+E201 ends it.
_MARKER = re.compile(r" ?\ue200(?P<fields>[^\ue200\ue201]*\ue201|[\w\ue202]*)")
_NO_WIDTH = r"(?:&#8203;|\u200b)?"
_OTHER_FORMS = (
    r"`{1,2}【oaicite:\d+】`{1,2}",
    r"\{\{file:file[-_]\w+\}\}",
    r"【[^【】†\n]{0,200}†[^【】]{0,500}】",
    r"【(?:oaicite:\d+|\{[^【】]{0,1000}\}|turn\d+\w+)】",
    r"(?::{1,2}(?:contentReference|citation))?\[oaicite:\d+\](?:\{index=\d+\})?",
    r"\[oai_citation:[^\[\]]{0,300}\](?:\([^()\s]*\))?",
    r"<Cite refs=\{\[[^<>]{0,500}\]\} ?/>",
    # What is left of the first form where the private characters were dropped.
    r"(?:(?:file)?cite|\bi)(?:turn\d+[a-z]+\d+)+(?:L\d+-L\d+)?",
    r"navlist.{0,200}?(?:turn\d+[a-z]+\d+,?)+",
    r'image_group\{"[^{}]{0,1000}\}',
    r'(?:product_)?entity(?P<entity>\["\w+", ?"[^\[\]\n]{1,500}\])',
)
_OTHER = re.compile(f" ?{_NO_WIDTH}(?:{'|'.join(_OTHER_FORMS)}){_NO_WIDTH}")
# Each of those has one of these in it, and looking for them costs far less.
_SIGNS = ("【", "oaicit", "oai_cit", "{{file:", "image_group{", 'entity["')
_TURN = re.compile(r"turn\d")
# A draft or a list of cards, which the page draws in a box.
_BOX = re.compile(
    r"^:::(?:writing|contextList)\b(?P<about>[^\n]*)\n(?P<body>.*?)(?:\n:::[ ]*$|\Z)",
    re.DOTALL | re.MULTILINE,
)
_BOX_TITLE = re.compile(r'\b(?:subject|title)="([^"]+)"')
# Around the words that a citation backs, which are part of the answer.
_SPAN_MARKS = [chr(code) for code in range(0xE200, 0xE207)]


def without_markers(text: str) -> str:
    if "\ue200" in text:
        text = _MARKER.sub(_replacement, text)
    for mark in _SPAN_MARKS:
        text = text.replace(mark, "")
    if any(map(text.__contains__, _SIGNS)) or _TURN.search(text):
        text = _OTHER.sub(_replacement, text)
    return _BOX.sub(_unboxed, text) if ":::" in text else text


def _unboxed(box: re.Match[str]) -> str:
    return "\n".join([*_BOX_TITLE.findall(box["about"]), box["body"].strip("\n")])


def _replacement(found: re.Match[str]) -> str:
    groups = found.groupdict()
    fields = f"entity\ue202{groups['entity']}" if groups.get("entity") else groups.get("fields", "")
    words = _words_shown(*fields.removesuffix("\ue201").split("\ue202"))
    joins_words = found.string[found.end() : found.end() + 1].isalnum()
    return " " * found[0].startswith(" ") + words if words or joins_words else ""


def _words_shown(kind: str, first: str = "", second: str = "", *_: str) -> str:
    """Some markers stand in a sentence for a name or a link."""
    if kind.endswith("entity") or kind == "product":
        if isinstance(named := parsed(first), dict):
            return str(named.get("name", ""))
        return "".join(map(str, as_list(named)[1:2]))
    if kind in ("url", "link", "link_title", "video"):
        return f"[{first}]({second})" if second.startswith("http") else first
    return ""
