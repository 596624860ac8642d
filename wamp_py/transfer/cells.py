"""Values as our CSV and Markdown exports hold them: harmless there, and exact on the way back."""

import json
import re
from collections.abc import Sequence

from wamp_py.packing import parsed

# Apostrophes are counted in, so that text which starts with one comes back as it was.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠])")


def guard(cell: str) -> str:
    """Keeps text from running as a formula in a spreadsheet."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def tags_line(tags: Sequence[str]) -> str:
    """With commas between them, or as JSON where that could be misread."""
    if any(re.search(r"^\[|[,\r\n]", tag) for tag in tags):
        return json.dumps(list(tags), ensure_ascii=False)
    return ", ".join(tags)


def tags_in(line: str) -> list[str]:
    if isinstance(listed := parsed(line), list):
        return list(map(str, listed))
    if line.startswith("[") and line.endswith("]"):  # typed by hand, or printed by Python
        line = re.sub(r"""\s*["']?\s*(^\[|,|\]$)\s*["']?""", ",", line)
    return [tag.strip() for tag in line.split(",") if tag.strip()]
