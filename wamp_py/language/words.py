"""Text to terms: folded, stemmed, and without the words that every sentence has."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from wamp_py.language.english import CARDINALS, IRREGULAR, STOP_WORDS
from wamp_py.language.languages import ENGLISH, script_of, stem_in, usual_language
from wamp_py.language.numbers import with_plain_numbers

# Kana, Han, Hangul and Thai, where spaces do not mark off words.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af"
_UNSPACED_STOP_WORDS = (
    "什么|哪里|哪儿|怎么|时候|多少|[的了吗呢吧是在我你和私何]|です|ます|ました|あり|どこ|いつ"
    "|^(?:어디|언제|무엇|무슨|누구|누가|어떤|어떻|얼마|뭐).*"
)
# A lone hiragana between other scripts is a particle.
_SCRIPT_RUN = "[\u3400-\u9fff]+|[\u3040-\u309f]{2,}|[^ \u3040-\u309f\u3400-\u9fff]+"
_KOREAN_PARTICLES = (
    "(?<=.)(?:들?(?:에서|에게|한테|부터|까지|으로|이랑|하고|[에로와과랑])[는도]?"
    "|들?[은는이가을를의도만]|이다|입니다|이에요|예요|이야)$"
)
_ARABIC_ARTICLE = "^(?:[وف]?[بك]?ال|[وف]?لل)(?=..)"
_HEBREW_PREFIXES = "והבלמשכ"
_HEBREW_ENDING = "(?<=...)(?:ים|ות)$"  # of a plural
_HEBREW_FINALS = str.maketrans("ךםןףץ", "כמנפצ")
_LETTERS = f"(?:[^\\W_{_UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])+"  # \w lacks Indic vowel signs
_ASCII_TOKEN = re.compile(r"[a-z0-9]+(?:[-_./@][a-z0-9]+)*")
_SIGNED = re.compile(r"(?<=[a-z])(?:\+\+|#)(?![\w+#])")
_JOINER = re.compile(r"[-_./@]")
DIGIT = re.compile(r"\d")
_PIECE = re.compile(r"\d+|\D+")
# Accents that no letter absorbed; Hebrew and Arabic vowel marks; joiners and soft hyphens.
_WITHOUT_MARKS = dict.fromkeys(
    [
        *range(0x300, 0x370),
        *range(0x591, 0x5BE),
        *(0x5BF, 0x5C1, 0x5C2, 0x5C7),
        *range(0x64B, 0x660),
        *(0x640, 0x670, 0xAD, 0x200C, 0x200D),
    ]
)
_WITHOUT_ACCENTS = _WITHOUT_MARKS | str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "ی": "ي", "ى": "ي", "ک": "ك"}
)


class Word(NamedTuple):
    written: str  # in lower case
    terms: tuple[str, ...]  # its stem first. Two words match if they have any in common

    @property
    def is_compound(self) -> bool:
        """As "kiln-api" and "src/index.ts" are. Its parts follow it as words of their own."""
        return bool(_JOINER.search(self.written))


def lower(text: str) -> str:
    """Lower case, with no vowel marks and with full-width letters made plain. Accents stay."""
    if text.isascii():
        return text.lower()
    return _piecewise(
        text, lambda piece: unicodedata.normalize("NFKC", piece).casefold()
    ).translate(_WITHOUT_MARKS)


def fold(text: str) -> str:
    """Lower case, no accents, and full-width letters made plain."""

    def folded(piece: str) -> str:
        bare = unicodedata.normalize("NFKD", piece).casefold().translate(_WITHOUT_ACCENTS)
        return unicodedata.normalize("NFC", bare)

    return text.lower() if text.isascii() else _piecewise(text, folded)


def plain(text: str) -> str:
    """In lower case, and with each number written in one way."""
    lowered = lower(text)
    if "++" in lowered or "#" in lowered:  # or "C++" and "C#" would be one word
        lowered = _SIGNED.sub(lambda sign: "sharp" if sign[0] == "#" else "plusplus", lowered)
    return with_plain_numbers(lowered) if DIGIT.search(lowered) else lowered


def tokens(plain_text: str) -> list[str]:
    return (_ASCII_TOKEN if plain_text.isascii() else _any_token()).findall(plain_text)


def words(some_tokens: list[str]) -> list[Word]:
    return list(chain.from_iterable(map(_words_of, some_tokens)))


def terms(text: str) -> list[str]:
    """The stem of each word."""
    return [word.terms[0] for word in words(tokens(plain(text)))]


def stem(word: str) -> str:
    """By the usual language of its script."""
    language = usual_language(word)
    if language == ENGLISH:
        bare = fold(word)
        return stem_in(ENGLISH, IRREGULAR.get(bare, bare)) if bare.isascii() else bare
    if language == "arabic":
        return stem_in(language, fold(word))
    return fold(stem_in(language, word) if language else word)


@lru_cache(maxsize=1 << 16)
def term_in(language: str, word: str) -> str | None:
    """A word's stem in a language that is not the usual one for its script, marked as such."""
    script = script_of(language)
    if script == language or usual_language(word) != script or DIGIT.search(word):
        return None
    return f"{language}:{fold(stem_in(language, word))}"


def latin_share(text: str) -> float:
    """Of its letters. Pictures alone have none, and a model sees them as it sees Thai."""
    if text.isascii():
        return 1.0
    letters = [char for char in fold(text) if char.isalpha()]
    if not letters:
        return float(any(map(str.isdigit, text)))
    return sum(char < "\u0250" for char in letters) / len(letters)


def is_unspaced(word: str) -> bool:
    return word >= "\u0e00" and any(
        _UNSPACED[at] <= word[0] <= _UNSPACED[at + 2] for at in range(0, len(_UNSPACED), 3)
    )


def _piecewise(text: str, change: Callable[[str], str]) -> str:
    """Normalising sorts each run of combining marks, in a time that grows with its square."""
    if len(text) <= 200:
        return change(text)
    return "".join(map(change, re.findall(r"(?s).{1,200}(?:\s|\Z)|.{200}", text)))


@lru_cache(maxsize=1)
def _any_token() -> re.Pattern[str]:
    """Compiled on first need, since its ranges make that slow."""
    return re.compile(f"[{_UNSPACED}]+|{_LETTERS}(?:[-_./@]{_LETTERS})*")


@lru_cache(maxsize=1 << 13)
def _words_of(token: str) -> tuple[Word, ...]:
    if is_unspaced(token):
        runs = re.findall(_SCRIPT_RUN, re.sub(_UNSPACED_STOP_WORDS, " ", token))
        return tuple(word for run in runs or [token] for word in _unspaced_words(run))
    wholes = [Word(each, (_as_one(each),)) for each in _compounds(token)]
    return (*wholes, *(_word(part) for part in _parts(token) if part not in STOP_WORDS))


def _parts(token: str) -> list[str]:
    parts = _JOINER.split(token)
    return (
        [each for part in parts for each in _PIECE.findall(part)] if DIGIT.search(token) else parts
    )


def _compounds(token: str) -> list[str]:
    """The token and its stretches between slashes and dots, where they have several parts."""
    if token.isalpha():
        return []
    stretches = dict.fromkeys([token, *re.split("[/@]", token), *re.split("[/@.]", token)])
    return [each for each in stretches if len(_parts(each)) > 1]


def _as_one(compound: str) -> str:
    """One term for "INV-2041" and "inv2041", and for "flush_queue" and "flushQueue"."""
    joined = "".join(_parts(compound))
    return fold(joined) if DIGIT.search(joined) else stem(joined)


def _word(written: str) -> Word:
    if CARDINALS.get(written, 0) > 1:  # "one" is more often a pronoun
        return Word(written, (str(CARDINALS[written]),))
    if "\u0600" <= written < "\u0780":
        # A word can also merely begin like the article, so it is kept whole as well.
        bare = re.sub(_ARABIC_ARTICLE, "", written)
        return Word(bare, tuple(dict.fromkeys([stem(bare), stem(written)])))
    if "א" <= written[0] <= "ת":
        bare = re.sub(_HEBREW_ENDING, "", written).translate(_HEBREW_FINALS)
        prefixes = min(2, len(bare) - len(bare.lstrip(_HEBREW_PREFIXES)), len(bare) - 3)
        return Word(written, (bare, *(bare[at + 1 :] for at in range(prefixes))))
    return Word(written, (stem(written),))


def _unspaced_words(run: str) -> list[Word]:
    """With no dictionary, each two characters stand for a word. So can one Han character."""
    if run >= "\uac00" and (bare := re.sub(_KOREAN_PARTICLES, "", run)) != run:
        if len(bare) == 1:  # or the second syllable is no particle after all
            return [Word(run, (bare, run[:2]))]
        run = bare
    pairs = [run[at : at + 2] for at in range(len(run) - 1)]
    found = [*pairs, *run] if "\u3400" <= run[0] <= "\u9fff" else pairs or [run]
    return [Word(each, (each,)) for each in found]
