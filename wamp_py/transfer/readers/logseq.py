"""Logseq's pages and journals: outlines of bullets, with "name:: value" lines as properties."""

import re
from dataclasses import replace
from typing import Any
from urllib.parse import unquote

from wamp_py.transfer.readers.notes import Note

NAME = "Logseq"

_FOLDER = re.compile(r"(^|/)(pages|journals)/[^/]+$")
_PROPERTY = re.compile(r"(?P<lead>\s*(?:- )?)(?P<name>[\w.-]+)::(?: +(?P<value>.*))?")
_BOOKKEEPING = re.compile(
    r"id|collapsed|heading|public|icon|filters|background-color|(?:created|updated)[-_]at"
    r"|(?:card|query|hl|ls|template)-.*|logseq\..*"
)
_LOGBOOK = re.compile(r"^[ \t]*:LOGBOOK:\n(?:[ \t]*(?:CLOCK|\*).*\n)*[ \t]*:END:\n?", re.MULTILINE)
_OWN_MARK = re.compile(r"\A[\w-]+:: .*\n(?:.+:: .*\n|\n)*- |^[ \t]+(?:id|collapsed):: ", re.M)


def is_page(file: str, body: str) -> bool:
    in_its_folder = _FOLDER.search(file) and re.match(r"\s*(?:-(?:\s|$)|[\w-]+::)|.*\n\s*-", body)
    return bool(in_its_folder or _OWN_MARK.search(body))


def tidied(note: Note) -> Note:
    """Without empty bullets and Logseq's own marks, and with its properties taken out."""
    properties: dict[str, Any] = dict(note.properties)
    lines: list[str] = []
    in_code = False
    for line in _LOGBOOK.sub("", note.body).split("\n"):
        in_code ^= line.lstrip("- \t").startswith("```") and line.count("```") == 1
        found = None if in_code else _PROPERTY.fullmatch(line)
        if found is None:
            if in_code or (line.strip() != "-" and (lines or line.strip())):
                lines.append(line)
        elif (value := found["value"]) and not _BOOKKEEPING.fullmatch(name := found["name"]):
            is_tags = name.lower() == "tags"
            if is_tags or name not in properties:
                properties[name] = f"{properties[name]}, {value}" if name in properties else value
            if lines and not is_tags:  # a bullet's property means nothing apart from that bullet
                lines.append(f"{found['lead']}{name}: {value}")
    # A file's name spells the "/" of a namespace, and what file systems refuse, in these ways.
    title = unquote(note.title.replace("___", "/"))
    return replace(
        note, body="\n".join(lines).strip(), source="logseq", title=title, properties=properties
    )
