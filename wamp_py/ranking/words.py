"""Text to terms: folded, stemmed, and without the words that every sentence has."""

import re
import unicodedata
from functools import lru_cache

from snowballstemmer.english_stemmer import EnglishStemmer

STOP_WORDS = frozenset(
    """
    a about above after again all also am an and any are as at be because been before being below
    between both but by can could d did do does doing down during each few for from further had has
    have having he her here hers herself him himself his how i if in into is it its itself just ll m
    me more most my myself no nor not now of off on once only or other our ours ourselves out over
    own re s same she should so some such t than that the their theirs them themselves then there
    these they this those through to too under until up us ve very was we were what when where which
    while who whom whose why will with would you your yours yourself
    """.split()  # noqa: SIM905
)

# Kana, Han, Hangul and Thai, where spaces do not mark off words.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af"
_UNSPACED_STOP_WORDS = (
    "什么|哪里|哪儿|怎么|时候|多少|[的了吗呢吧是在我你和私何]|です|ます|ました|あり|どこ|いつ"
)
# A lone hiragana between other scripts is a particle.
_SCRIPT_RUN = "[\u3400-\u9fff]+|[\u3040-\u309f]{2,}|[^ \u3040-\u309f\u3400-\u9fff]+"
_LETTERS = f"(?:[^\\W_{_UNSPACED}]|[\u0900-\u0dff])+"  # \w leaves out Indic vowel signs
_ASCII_TOKEN = re.compile(r"[a-z0-9]+(?:[-_./@][a-z0-9]+)*")
_JOINER = re.compile(r"[-_./@]")
_DIGIT = re.compile(r"\d")
_PIECE = re.compile(r"\d+|\D+")
_WITHOUT_ACCENTS = dict.fromkeys(range(0x300, 0x370)) | str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}
)

_stemmer = EnglishStemmer()


def fold(text: str) -> str:
    """Lower case, no accents, and full-width letters made plain."""
    if text.isascii():
        return text.lower()
    bare = unicodedata.normalize("NFKD", text).casefold().translate(_WITHOUT_ACCENTS)
    return unicodedata.normalize("NFC", bare)


def terms(text: str) -> list[str]:
    folded = fold(text)
    pattern = _ASCII_TOKEN if folded.isascii() else _any_token()
    return [term for token in pattern.findall(folded) for term in _terms_of(token)]


def latin_share(text: str) -> float:
    """Of its letters."""
    letters = [char for char in fold(text) if char.isalpha()]
    return sum(char < "\u0250" for char in letters) / len(letters) if letters else 1.0


def stem(word: str) -> str:
    return str(_stemmer.stemWord(word)) if word.isascii() and len(word) < 40 else word


@lru_cache(maxsize=1)
def _any_token() -> re.Pattern[str]:
    """Compiled on first need, since its ranges make that slow."""
    return re.compile(f"[{_UNSPACED}]+|{_LETTERS}(?:[-_./@]{_LETTERS})*")


@lru_cache(maxsize=1 << 15)
def _terms_of(token: str) -> tuple[str, ...]:
    if _is_unspaced(token[0]):
        runs = re.findall(_SCRIPT_RUN, re.sub(_UNSPACED_STOP_WORDS, " ", token))
        return tuple(term for run in runs or [token] for term in _pairs(run))
    parts = _JOINER.split(token)
    if _DIGIT.search(token):
        # "INV-2041", "inv2041" and "INV 2041" are one code, which is more telling than its pieces.
        pieces = [piece for part in parts for piece in _PIECE.findall(part)]
        whole = ["".join(pieces)] if len(pieces) > 1 else []
        return (*whole, *(stem(piece) for piece in pieces if piece not in STOP_WORDS))
    return tuple(stem(part) for part in parts if part not in STOP_WORDS)


def _pairs(run: str) -> list[str]:
    """With no dictionary, each two characters stand for a word. So can one Han character."""
    pairs = [run[at : at + 2] for at in range(len(run) - 1)]
    return [*pairs, *run] if "\u3400" <= run[0] <= "\u9fff" else pairs or [run]


def _is_unspaced(char: str) -> bool:
    return any(_UNSPACED[at] <= char <= _UNSPACED[at + 2] for at in range(0, len(_UNSPACED), 3))
