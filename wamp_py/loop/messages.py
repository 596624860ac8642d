"""A chat's messages, as OpenAI, Anthropic, the Vercel AI SDK and LangChain write them, to turns."""

from collections.abc import Mapping
from typing import Any

from wamp_py.errors import InvalidInput
from wamp_py.language.secrets import mask_text
from wamp_py.loop.block import without_blocks
from wamp_py.memory import limits
from wamp_py.memory.values.turns import Turn

MAX_MESSAGES = 20_000
MAX_CHARACTERS = 1_000_000  # of one message
# At four bytes to a character, an entry has room for this many.
LONGEST_TURN = limits.MAX_TEXT_BYTES // 4

_ROLES = {"user": "user", "human": "user", "assistant": "assistant", "ai": "assistant"}
_ROLES["AIMessageChunk"] = "assistant"  # what LangChain makes of a streamed reply
_NOT_SPEAKERS = ("system", "developer", "tool", "function")
_TEXT_PARTS = ("text", "input_text", "output_text")
_SHAPE = 'such as {"role": "user", "content": "Hello"}'


def turns_in(messages: Any) -> list[Turn]:
    """What the person and the assistant said. A turn too long for one entry becomes several."""
    if not isinstance(messages, list | tuple):
        raise InvalidInput(f"The messages must be a list of objects, {_SHAPE}.")
    if len(messages) > MAX_MESSAGES:
        raise InvalidInput(
            f"There are {len(messages):,} messages, and the limit is {MAX_MESSAGES:,}. "
            "Pass only the end of the history."
        )
    turns = []
    for place, message in enumerate(messages):
        if role := _role_of(message, place):
            if len(text := _text_of(message, place)) > MAX_CHARACTERS:
                raise InvalidInput(
                    f"messages[{place}] has {len(text):,} characters, and the limit is "
                    f"{MAX_CHARACTERS:,}. Leave it out, or import it as a file."
                )
            text = spoken(text)
            pieces = (text[at : at + LONGEST_TURN] for at in range(0, len(text), LONGEST_TURN))
            turns += [Turn(role, piece) for piece in pieces if piece.strip()]
    if not turns and any(map(_has_other_shape, messages)):
        raise InvalidInput(f"A message needs its text in `content`, {_SHAPE}.")
    return turns


def spoken(text: str) -> str:
    """A message's text as it is stored: without what `context` gave, and with secrets masked."""
    return mask_text(without_blocks(text).strip())


def _role_of(message: Any, place: int) -> str | None:
    """None for what neither of them said, such as a tool's result or a model's reasoning."""
    role, kind = _member(message, "role"), _member(message, "type")
    if role is None and isinstance(kind, str):
        return _ROLES.get(kind)
    if not isinstance(role, str) or role not in (*_ROLES, *_NOT_SPEAKERS):
        raise InvalidInput(
            f"messages[{place}] needs the role user, assistant, system or tool, {_SHAPE}."
        )
    return _ROLES.get(role)


def _text_of(message: Any, place: int) -> str:
    content = _member(message, "content") or _member(message, "parts") or ""
    if isinstance(content, str):
        return content
    if not isinstance(content, list | tuple):
        raise InvalidInput(f"The content of messages[{place}] must be text or a list of parts.")
    texts = (
        _member(part, "text") if _member(part, "type") in _TEXT_PARTS else part for part in content
    )
    return "\n".join(text for text in texts if isinstance(text, str))


def _has_other_shape(message: Any) -> bool:
    """Such as {"role": "user", "text": ...}, of which nothing would ever be stored."""
    is_persons = _role_of(message, 0) == "user" and isinstance(message, Mapping)
    return is_persons and not ("content" in message or "parts" in message)


def _member(value: Any, name: str) -> Any:
    """Python's SDKs give their replies as objects."""
    return value.get(name) if isinstance(value, Mapping) else getattr(value, name, None)
