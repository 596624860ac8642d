"""An entry's tags on one line of a CSV or Markdown export, so that they come back exactly."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress


def written(tags: Sequence[str]) -> str:
    """With commas between them, or as JSON where that could be misread."""
    if any(re.search(r"^\[|[,\r\n]", tag) for tag in tags):
        return json.dumps(list(tags), ensure_ascii=False)
    return ", ".join(tags)


def read(line: str) -> list[str]:
    with suppress(ValueError, RecursionError):
        if isinstance(listed := json.loads(line), list):
            return list(map(str, listed))
    if line.startswith("[") and line.endswith("]"):  # typed by hand, or printed by Python
        line = re.sub(r"""\s*["']?\s*(^\[|,|\]$)\s*["']?""", ",", line)
    return [tag.strip() for tag in line.split(",") if tag.strip()]
