"""Everything that the index keeps of the entries' words."""

from collections.abc import Sequence
from typing import Any

from wamp_py.ranking import episodes
from wamp_py.ranking.capitals import capitalised_words, introduced_words
from wamp_py.ranking.languages import ENGLISH, guess_language
from wamp_py.ranking.numbers import other_spellings
from wamp_py.ranking.postings import Packed, Postings
from wamp_py.ranking.traits import traits_of
from wamp_py.ranking.vocabulary import Vocabulary
from wamp_py.ranking.words import DIGIT, fold, is_unspaced, plain, term_in, tokens, words


def name_term(stem: str) -> str:
    """The term of a row that writes this word as a name."""
    return f"^{stem}"


def introduction(stem: str) -> str:
    """The term of a row that says who or what has this name."""
    return f"={stem}"


class Lexicon:
    """Only the postings follow removals. The rest says what may be there, and they confirm it."""

    def __init__(self) -> None:
        self.postings = Postings()
        self.vocabulary = Vocabulary()
        self.languages: set[str] = set()  # other than English
        self.episodes: dict[str, set[int]] = {}  # the numbers of each series, such as "session"

    def add(self, row: int, text: str, tags: Sequence[str] = ()) -> tuple[int, int]:
        """Returns the row's length in words, and its traits."""
        plain_text = plain(" ".join([text, *tags]))
        all_tokens = tokens(plain_text)
        found, language = words(all_tokens), guess_language(all_tokens)
        terms = [term for word in found for term in word.terms]
        if language and language != ENGLISH:
            self.languages.add(language)
            terms += filter(None, (term_in(language, word.written) for word in found))
        names = [] if language == "german" else capitalised_words(text)  # every noun, in German
        terms += {name_term(word.terms[0]) for word in names}
        terms += {introduction(word.terms[0]) for word in introduced_words(text)}
        if DIGIT.search(plain_text):
            terms += other_spellings(plain_text).difference(terms)
            for series, number in episodes.labels(text, tags):
                self.episodes.setdefault(series, set()).add(number)
                terms.append(episodes.term(series, number))
        self.postings.add(row, terms)
        spelt = {word.written for word in found}
        if plain_text.isascii():
            self.vocabulary.add(filter(str.isalpha, spelt))
        else:
            self.vocabulary.add(
                filter(None, (fold(w) for w in spelt if not (is_unspaced(w) or DIGIT.search(w))))
            )
        return len(found), traits_of(text, all_tokens, bool(names))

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
