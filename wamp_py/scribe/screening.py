"""The calls that the scribe answers itself instead of running."""

from collections.abc import Collection, Sequence
from typing import Any

from wamp_py.errors import InvalidInput, WampError
from wamp_py.scribe.completions import ToolCall
from wamp_py.scribe.saved import Turn, calls_of, plain_words

MAX_CALLS = 32
"""In one turn."""


def failure(error: WampError) -> dict[str, Any]:
    return {"ok": False, "error": error.to_json()}


def check_form(call: ToolCall, offered: Collection[str], turn: Turn) -> None:
    """Raises InvalidInput, in words that let the model mend its call."""
    if call.name not in offered:
        raise InvalidInput(f"Unknown tool {call.name!r}. The tools are: {', '.join(offered)}.")
    if call.arguments is None:
        raise InvalidInput("The arguments were not a valid JSON object. Send the call again.")
    if len(calls_of(turn)) >= MAX_CALLS:
        raise InvalidInput(f"A turn may make {MAX_CALLS} tool calls. Answer with what you have.")


def is_echo(text: str, recalled: Sequence[str], turns: Sequence[Turn]) -> bool:
    """Whether `text` only repeats what tools returned, with nothing new from the person."""
    new, asked = plain_words(text), plain_words(turns[-1]["question"])
    if not new.strip() or new in asked:
        return False
    known = [words for words in map(plain_words, recalled) if words.strip()]
    if any(new in words for words in known):
        return True
    rest = new
    for words in known:
        rest = rest.replace(words, " ")
    said = {word for turn in turns for word in plain_words(turn["question"]).split()}
    repeated = set(new.split()) - set(rest.split())
    return bool(repeated) and len(rest) < len(new) / 2 and said.isdisjoint(rest.split())
