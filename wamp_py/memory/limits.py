"""What memory accepts. Each check returns the value to store, or raises InvalidInput."""

import json
import math
from typing import Any

from wamp_py.errors import InvalidInput

MAX_TEXT_CHARACTERS = 100_000
MAX_TEXT_BYTES = 300 * 1024
MAX_TAGS = 50
MAX_TAG_CHARACTERS = 100
MAX_NAME_CHARACTERS = 200
MAX_SOURCE_CHARACTERS = 2000
MAX_METADATA_BYTES = 32 * 1024
MAX_METADATA_LEVELS = 16
MAX_QUERY_CHARACTERS = 100_000
MAX_RESULTS = 100
EARLIEST_MS, LATEST_MS = -62_135_596_800_000, 9_999_999_999_999  # the years 1 and 2286


def check_text(text: Any) -> str:
    checked = _check_string(text, "The text", MAX_TEXT_CHARACTERS, "Split it into several entries.")
    if (size := _utf8_size(checked)) > MAX_TEXT_BYTES:
        raise InvalidInput(f"The text takes {size:,} bytes, and the limit is 300 KB. Split it up.")
    return checked


def check_query(query: Any) -> str:
    return _check_string(query, "The query", MAX_QUERY_CHARACTERS, "Ask a shorter question.")


def check_name(name: Any, what: str) -> str:
    return _check_string(name, what, MAX_NAME_CHARACTERS, "Shorten it.")


def check_source(source: Any) -> str:
    return _check_string(source, "The source", MAX_SOURCE_CHARACTERS, "Shorten it.")


def check_tags(tags: Any) -> tuple[str, ...]:
    """Trimmed; blank tags, and repeats in another case, are dropped."""
    if not isinstance(tags, list | tuple) or not all(isinstance(tag, str) for tag in tags):
        raise InvalidInput("The tags must be a list of strings.")
    distinct: dict[str, str] = {}
    for tag in filter(None, map(str.strip, tags)):
        _check_string(tag, "A tag", MAX_TAG_CHARACTERS, "Put the detail in the text.")
        distinct.setdefault(tag.casefold(), tag)
    if len(distinct) > MAX_TAGS:
        raise InvalidInput(f"There are {len(distinct)} tags, and the limit is {MAX_TAGS}.")
    return tuple(distinct.values())


def check_metadata(metadata: Any, what: str = "The metadata") -> dict[str, Any]:
    if not isinstance(metadata, dict):
        raise InvalidInput(f"{what} must be an object.")
    level: list[Any] = [metadata]
    for _ in range(MAX_METADATA_LEVELS):
        members = (each.values() if isinstance(each, dict) else each for each in level)
        level = [part for parts in members for part in parts if isinstance(part, dict | list)]
        if not level:
            break
    if level:
        raise InvalidInput(
            f"{what} is nested deeper than the limit of {MAX_METADATA_LEVELS} levels."
        )
    try:
        written = json.dumps(metadata, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    except (TypeError, ValueError) as error:
        raise InvalidInput(f"{what} must be plain JSON: {error}.") from error
    if (size := _utf8_size(written)) > MAX_METADATA_BYTES:
        raise InvalidInput(f"{what} takes {size:,} bytes, and the limit is 32 KB.")
    return metadata


def check_time(ms: Any, what: str) -> int:
    is_number = isinstance(ms, int | float) and not isinstance(ms, bool)
    if not is_number or not EARLIEST_MS <= ms <= LATEST_MS:
        raise InvalidInput(
            f"{what} must be before the year 2286, and a number is epoch milliseconds."
        )
    return int(math.floor(ms))  # noqa: RUF046


def _check_string(value: Any, what: str, limit: int, advice: str) -> str:
    if not isinstance(value, str):
        raise InvalidInput(f"{what} must be a string.")
    if not value.strip():
        raise InvalidInput(f"{what} is empty.")
    if len(value) > limit:
        raise InvalidInput(
            f"{what} has {len(value):,} characters, and the limit is {limit:,}. {advice}"
        )
    return value


def _utf8_size(text: str) -> int:
    return len(text.encode("utf-8", "surrogatepass"))
