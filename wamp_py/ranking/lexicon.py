"""Everything that the index keeps of the entries' words."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from wamp_py.language.capitals import capitalised_words
from wamp_py.language.identifiers import humps
from wamp_py.language.languages import ENGLISH, guess_language
from wamp_py.language.numbers import other_spellings
from wamp_py.language.words import DIGIT, fold, is_unspaced, plain, term_in, tokens, words
from wamp_py.ranking import episodes
from wamp_py.ranking.postings import Packed, Postings, counted
from wamp_py.ranking.traits import traits_of
from wamp_py.ranking.vocabulary import Vocabulary

LONGEST_REMEMBERED = 4000  # characters


def name_term(stem: str) -> str:
    """The term of a row that writes this word as a name."""
    return f"^{stem}"


class Analysis(NamedTuple):
    terms: bytes  # as `counted` gives them
    spellings: str  # with spaces between them
    language: str | None  # unless it is English
    episodes: Sequence[tuple[str, int]]
    length: int
    traits: int


# An entry is analysed again when it gets its vector, and on DynamoDB whenever a search meets it.
@lru_cache(maxsize=512)
def _remembered(text: str, tags: tuple[str, ...]) -> Analysis:
    return _analyse(text, tags)


def analysed(text: str, tags: tuple[str, ...] = ()) -> Analysis:
    return (_remembered if len(text) <= LONGEST_REMEMBERED else _analyse)(text, tags)


def _analyse(text: str, tags: tuple[str, ...]) -> Analysis:
    plain_text = plain(" ".join([text, *tags]))
    all_tokens = tokens(plain_text)
    found, language = words(all_tokens), guess_language(all_tokens)
    terms = [term for word in found for term in word.terms]
    if language and language != ENGLISH:
        terms += filter(None, (term_in(language, word.written) for word in found))
    if parts := humps(text):
        terms += (word.terms[0] for word in words(tokens(parts.lower())))
    names = [] if language == "german" else capitalised_words(text)  # every noun, in German
    terms += {name_term(word.terms[0]) for word in names}
    labels = []
    if DIGIT.search(plain_text):
        terms += other_spellings(plain_text).difference(terms)
        labels = list(episodes.labels(text, tags))
        terms += (episodes.term(series, number) for series, number in labels)
    written = {word.written for word in found}
    if plain_text.isascii():
        spelt = " ".join(filter(str.isalpha, written))
    else:
        spelt = " ".join(fold(w) for w in written if not (is_unspaced(w) or DIGIT.search(w)))
    traits = traits_of(text, all_tokens, bool(names))
    other_language = None if language == ENGLISH else language
    return Analysis(counted(terms), spelt, other_language, labels, len(found), traits)


class Lexicon:
    """Only the postings follow removals. The rest says what may be there, and they confirm it."""

    def __init__(self) -> None:
        self.postings = Postings()
        self.vocabulary = Vocabulary()
        self.languages: set[str] = set()  # other than English
        self.episodes: dict[str, set[int]] = {}  # the numbers of each series, such as "session"

    def add(self, row: int, found: Analysis) -> None:
        self.postings.add_counted(row, found.terms)
        self.vocabulary.add(found.spellings.split())
        if found.language:
            self.languages.add(found.language)
        for series, number in found.episodes:
            self.episodes.setdefault(series, set()).add(number)

    def packed(self) -> tuple[list[Any], Packed]:
        """As JSON and an array."""
        numbers = {series: sorted(each) for series, each in self.episodes.items()}
        return [self.vocabulary.packed(), sorted(self.languages), numbers], self.postings.packed()

    def extend(self, meta: list[Any], postings: Packed, first_row: int) -> None:
        vocabulary, languages, numbers = meta
        self.postings.extend(postings, first_row)
        self.vocabulary.add(vocabulary)
        self.languages.update(languages)
        for series, each in numbers.items():
            self.episodes.setdefault(series, set()).update(each)
