"""English is stemmed in C natively and in Python in a browser, and both must find the same."""

import re
from pathlib import Path

from snowballstemmer.english_stemmer import EnglishStemmer

from wamp_py.language.languages import ENGLISH, LONGEST_WORD, stem_in

NOTES = Path(__file__).parents[2] / "benchmarks/data"


def test_the_native_stems_are_the_browsers():
    text = " ".join(path.read_text("utf-8") for path in NOTES.rglob("*.json"))
    words = {word for word in re.findall("[a-z]+", text.lower()) if len(word) < LONGEST_WORD}
    in_python = EnglishStemmer()

    assert len(words) > 3000
    assert [word for word in words if stem_in(ENGLISH, word) != in_python.stemWord(word)] == []
