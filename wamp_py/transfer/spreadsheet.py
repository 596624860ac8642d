"""Keeps text from running as a formula in a spreadsheet, and undoes that on the way back."""

import re

# Apostrophes are counted in, so that text which starts with one comes back as it was.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠])")


def guard(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
