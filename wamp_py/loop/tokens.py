"""How many tokens a text takes, without a tokenizer. Models differ, so it errs on the high side."""

import math
import re

from wamp_py.language.english import STOP_WORDS

_WORD = re.compile(r"\b[A-Z]?[a-z]{1,16}\b")
_USUAL = "[b-df-hlmnprstvwy]"
# Outside English, a token is about a syllable. Rarer consonants, capitals and digits take one each.
_PIECE = re.compile(
    rf"[A-Z]?{_USUAL}{{0,2}}[aeiou]{{1,2}}{_USUAL}{{0,2}}| {{2,8}}"
    r"| (?=[0-9\u0530-\u058f\u1000-\u1fff])|[^ ]"  # most other spaces join the next token
)
# Tokens to a character in the scripts that tokenizers know. In any other, each byte is a token.
_RATES = {
    range(0x0400, 0x0460): 1.2,  # Cyrillic
    range(0x0370, 0x0400): 1.3,  # Greek
    range(0x05D0, 0x0700): 1.3,  # Hebrew and Arabic
    range(0x0900, 0x0E80): 2.3,  # India's scripts, and Thai
    range(0x3000, 0x3100): 2.0,  # kana
    range(0x4E00, 0xA000): 2.3,  # Han
    range(0xAC00, 0xD7B0): 2.3,  # Hangul
}


def estimated_tokens(text: str) -> int:
    """The sum over its lines, each with its line break, so that parts add up to the whole."""
    return sum(max(_of_line(line), len(line) // 4) + 1 for line in text.split("\n"))


def _of_line(line: str) -> int:
    words, count = _WORD.findall(line), 0.0
    if 5 * sum(word.lower() in STOP_WORDS for word in words) > len(words):
        count, line = sum(1 + len(word) // 7 for word in words), _WORD.sub("", line)
    return math.ceil(count + sum(_rate(piece[0]) for piece in _PIECE.findall(line)))


def _rate(character: str) -> float:
    if character.isascii():
        return 1
    known = (rate for script, rate in _RATES.items() if ord(character) in script)
    return next(known, len(character.encode("utf-8", "surrogatepass")))
