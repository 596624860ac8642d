"""Unicode normalisation in time that follows the length of the text."""

import re
import unicodedata
from typing import Literal

# Python sorts a run of combining marks in quadratic time. No word has a run of this length, and
# every mark is outside ASCII and neither a letter nor a digit.
_LONG_RUN = re.compile(r"([^\w\x00-\x7f]{256})")


def normalised(form: Literal["NFC", "NFD"], text: str) -> str:
    """As `unicodedata.normalize`, except that a very long run of marks is sorted piece by piece."""
    if text.isascii():
        return text
    return "".join(unicodedata.normalize(form, piece) for piece in _LONG_RUN.split(text))
