"""Gemini, from Takeout's "My Activity": a record for each prompt, with its answer in HTML."""

import re
from collections.abc import Iterator
from typing import Any

from wamp_py.transfer.findings import Finding, Skip
from wamp_py.transfer.readers.chat import Turn, read_turns
from wamp_py.transfer.readers.context import Context
from wamp_py.transfer.readers.fields import as_objects
from wamp_py.transfer.readers.html_text import html_text

NAME = "Gemini activity"

# Takeout writes it in the account's language. One that is not here stays in front of the prompt.
_PROMPTED = re.compile(
    r"(?:Prompted|Asked|Said|(?:Eingegebener )?Prompt ?:|Hiciste la petición:?|Sorulan istem:"
    r"|送信したメッセージ:|已提问)\s*"
)


def recognises(record: dict[str, Any]) -> bool:
    """Any of Google's activity, so that searches and the like are not taken for notes."""
    return {"header", "title", "time"} <= record.keys()


def read(record: dict[str, Any], line: str, context: Context) -> Iterator[Finding]:
    title, time = str(record["title"] or "").strip(), record["time"]
    pages = (item.get("html") for item in as_objects(record.get("safeHtmlItem")))
    answer = "\n\n".join(html_text(page) for page in pages if isinstance(page, str))
    prompted = _PROMPTED.match(title)
    is_gemini = re.search("Gemini|Bard", f"{record['header']} {record.get('products')}")
    if not is_gemini or not (prompted or answer):
        yield Skip("An activity is not a prompt to Gemini", context.where(line))
        return
    # One layout has only "Asked Gemini" as its title, and the prompt below that.
    subtitles = as_objects(record.get("subtitles"))
    below = [each.get("value") for each in subtitles if each.get("name") == "User"]
    prompt = next(filter(None, below), title[prompted.end() :] if prompted else title)
    turns = [Turn("user", str(prompt), time)]
    turns += [Turn("assistant", answer, time)] if answer else []
    yield from read_turns(turns, context, source="gemini", session=time, line=line)
