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
from wamp_py.ranking.postings import Packed, Postings, hashed
from wamp_py.ranking.traits import traits_of
from wamp_py.ranking.vocabulary import Vocabulary

LONGEST_REMEMBERED = 4000  # characters


def name_term(stem: str) -> str:
    """The term of a row that writes this word as a name."""
    return f"^{stem}"


class Analysis(NamedTuple):
    terms: bytes  # as `hashed` gives them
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
    said = tokens(plain_text)
    terms, lengths, spellings = zip(*map(_indexed, said or [""]), strict=True)
    language, more = guess_language(said), list[str]()
    if language and language != ENGLISH:
        more += filter(None, (term_in(language, word.written) for word in words(said)))
    if parts := humps(text):
        more += (word.terms[0] for word in words(tokens(parts.lower())))
    names = [] if language == "german" else capitalised_words(text)  # every noun, in German
    more += {name_term(word.terms[0]) for word in names}
    labels = []
    if DIGIT.search(plain_text):
        if numbers := other_spellings(plain_text):
            more += numbers.difference(more, *(word.terms for word in words(said)))
        labels = list(episodes.labels(text, tags))
        more += (episodes.term(series, number) for series, number in labels)
    return Analysis(
        b"".join(terms) + hashed(more),
        " ".join(spellings),
        None if language == ENGLISH else language,
        labels,
        sum(lengths),
        traits_of(text, said, bool(names)),
    )


@lru_cache(maxsize=1 << 15)
def _indexed(token: str) -> tuple[bytes, int, str]:
    """Its terms, how many words it is, and the spellings that a query may be completed to."""
    found = words([token]) if token else []
    spelt = (word.written for word in found if not word.is_compound)
    return (
        hashed(term for word in found for term in word.terms),
        len(found),
        " ".join(fold(each) for each in spelt if not (is_unspaced(each) or DIGIT.search(each))),
    )


class Lexicon:
    """Only the postings follow removals. The rest says what may be there, and they confirm it."""

    def __init__(self) -> None:
        self.postings = Postings()
        self.vocabulary = Vocabulary()
        self.languages: set[str] = set()  # other than English
        self.episodes: dict[str, set[int]] = {}  # the numbers of each series, such as "session"

    def add(self, row: int, found: Analysis) -> None:
        self.postings.add_hashed(row, found.terms)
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
