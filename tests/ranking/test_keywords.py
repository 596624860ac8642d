import json
import unicodedata

import numpy as np
import pytest

from wamp_py.language.languages import STEMMERS, stem_in
from wamp_py.language.words import fold, terms
from wamp_py.ranking.arrays import best
from wamp_py.ranking.keywords import keyword_scores
from wamp_py.ranking.lexicon import Lexicon, analysed
from wamp_py.ranking.pairs import close_pairs
from wamp_py.ranking.passages import passages
from wamp_py.ranking.postings import Postings


def scores(texts, query):
    part, lexicon = Lexicon(), Lexicon()
    for row, text in enumerate(texts):
        part.add(row, analysed(text))
    lengths = np.array([analysed(text).length for text in texts], np.float32)
    meta, postings = part.packed()
    lexicon.extend(json.loads(json.dumps(meta)), postings, 0)
    return keyword_scores(lexicon, query, lengths, np.ones(len(texts), bool))[0]


@pytest.mark.parametrize(
    ("query", "wanted", "other"),
    [
        ("running shoes", "I run in these shoes", "I walk in boots"),
        ("cafe zoe", "Zoë's café", "Joe's diner"),
        ("STRASSE", "Die Straße", "Der Weg"),
        ("inv2041", "Paid INV-2041", "Paid INV-2014"),
        ("ＩＮＶ ２０４１", "Paid INV-2041", "Paid INV-2014"),
        ("penuts", "allergic to peanuts", "allergic to cats"),
        ("猫叫什么名字", "我家的猫叫小白", "我家的狗很大"),
        ("鍵はどこ", "会議室の鍵は受付です", "会議は三時です"),
        ("Москва", "живу в городе москва", "живу в городе тверь"),
        ("what did we buy", "Bought a mule", "Sold a mule"),
        ("новый", "Живёт в новом доме", "Живёт в старом доме"),
        ("монітор", "Він замовив нові монітори", "Він замовив каву"),
        ("Zug", "Die Züge sind voll", "Die Busse sind voll"),
        ("le cheval", "Les chevaux de ma tante", "Les chats de ma tante"),
        ("canción", "Le gustan las canciones", "Le gustan las flores"),
        ("factuur", "De klant wil de facturen", "De klant wil koffie"),
        ("evde", "Arkadaşımın evinde kaldım", "Arkadaşımın arabası"),
        ("rower", "Pożyczone rowery", "Pożyczone narty"),
        ("πλοίου", "Το πλοίο φεύγει", "Το τρένο φεύγει"),
        ("किताब", "बच्चों की किताबें", "बच्चों के जूते"),
        ("شاي", "تُحِبُّ الشَّايَ", "تحب الحليب"),
        ("قهوة", "الخبز والقهوة", "الخبز والحليب"),
        ("کتاب", "کتاب\u200cها روی میز است", "گل روی میز است"),
        ("שלום", "שָׁלוֹם לכולם", "תודה לכולם"),
        ("집이 어디야", "우리 집은 멀다", "우리 학교는 멀다"),
        ("고양이", "고양이가 잔다", "강아지가 잔다"),
        ("12500", "cost 12 500 euros", "cost 500 euros"),
        ("12.500", "cost 12,500.00", "cost 12 or 500"),
        ("12 500", "cost 12500", "cost 500"),
        ("500", "cost 500", "cost 12,500"),
        ("123456", "cost 1,23,456 rupees", "cost 456 rupees"),
        ("١٢٥٠٠", "cost 12,500", "cost 1,250"),
        ("40 euros", "forty euros", "fifty euros"),
        ("555-0142", "call 4155550142", "call 4155550143"),
        ("+1 415 555 0142", "call (415) 555-0142", "call (415) 555-0143"),
        ("Konst", "Konstantinos called", "Katrin called"),
        ("lunch with ko", "Lunch with Konstantinos", "Lunch with Katrin"),
        ("Конст", "Звонил Константин", "Звонила Катя"),
        ("weight", "getParcelWeight is slow", "getParcelName is slow"),
        ("parcelWeight", "getParcelWeight is slow", "getUserName is slow"),
        ("flush_queue", "flushQueue is slow", "flushCache is slow"),
        ("kiln-api", "kiln-api is down", "the kiln and the api are down"),
        ("index.ts", "src/index.ts is long", "ts has an index"),
        ("well-known pub", "a well known pub", "a pub"),
        ("Ann", "Ann met us", "We planned it"),
    ],
)
def test_a_query_finds_its_text_however_it_is_spelt(query, wanted, other):
    found, passed_over = scores([wanted, other], query)
    assert found > 1.5 * passed_over
    assert found > 0


def test_a_score_does_not_depend_on_being_the_best():
    texts = ["red apple", "green pear", "blue plum"]
    assert scores(texts, "red apple")[0] == pytest.approx(1)
    assert scores(texts, "red tractor cabin")[0] == pytest.approx(1 / 3, abs=0.1)


def test_a_word_that_is_known_is_not_taken_for_a_typo():
    assert scores(["the horse", "the house"], "horse")[1] == 0


def test_a_whole_name_comes_before_one_that_it_begins():
    whole, longer, other = scores(["Met Ann", "Met Annabel", "Met Bo"], "Ann")
    assert whole > longer > other


@pytest.mark.parametrize("language", STEMMERS)
def test_each_language_has_its_stemmer(language):
    assert stem_in(language, "x") == "x"


@pytest.mark.parametrize("marks", ["\u0301\u0323", "\u0f72\u0f71", "\u1dc0\u1dc2"])
def test_a_long_run_of_combining_marks_is_normalised_in_short_pieces(monkeypatch, marks):
    sizes, normalize = [], unicodedata.normalize
    monkeypatch.setattr(
        unicodedata,
        "normalize",
        lambda form, text: sizes.append(len(text)) or normalize(form, text),
    )
    text = f"Zoë{marks * 50_000} café"
    assert fold(text).endswith(" cafe")
    assert terms(text)[-1] == "cafe"
    assert max(sizes) < 1000


def test_postings_survive_packing_and_dropping_rows():
    first, second = Postings(), Postings()
    for row, words in enumerate([["a", "a"], ["b"], ["a"]]):
        first.add(row, words)
    second.add(0, ["a"])
    second.extend(first.packed(), 1)
    second.keep(np.array([False, True, False, True]))
    assert [found.tolist() for found in second.find("a")] == [[0, 1], [2, 1]]
    assert second.known(["a", "b", "c"]) == ["a"]


def test_postings_give_rows_in_order_however_they_came(monkeypatch):
    """A store opens from segments, except for the stretches whose segment an edit dropped."""
    monkeypatch.setattr("wamp_py.ranking.postings._FULL_RUN", 8)
    whole, segment = Postings(), Postings()
    for row in range(3):
        segment.add(row, ["all", "packed"])
    for start in range(0, 40, 4):
        whole.add(start, ["all", f"only {start}"])
        whole.extend(segment.packed(), start + 1)
    assert whole.find("all")[0].tolist() == list(range(40))
    assert whole.known(["only 0", "only 1", "only 36"]) == ["only 0", "only 36"]

    whole.keep(np.arange(40) % 4 < 2)
    assert whole.find("packed")[0].tolist() == list(range(1, 20, 2))


@pytest.mark.parametrize("size", [0, 3, 50, 5000])
@pytest.mark.parametrize("count", [1, 10, 100])
def test_best_equals_a_full_sort(size, count):
    values = np.random.default_rng(size).integers(-20, 40, size).astype(np.float32)
    expected = sorted(np.flatnonzero(values > 0), key=lambda row: (-values[row], -row))[:count]
    assert best(values, count).tolist() == expected


@pytest.mark.parametrize("text", ["short", "A sentence here. " * 500, "x" * 100_000, "字。" * 900])
def test_passages_join_up_to_the_text(text):
    pieces = passages(text, 128)
    assert "".join(pieces) == text
    assert len(pieces) <= 128
    assert max(map(len, pieces)) <= 1000


@pytest.mark.parametrize("size", [200, 5000])
def test_close_pairs_finds_planted_twins_and_nothing_else(size):
    chance = np.random.default_rng(0)
    vectors = chance.normal(size=(size, 384)).astype(np.float32)
    vectors[100:110] = vectors[:10] + 0.2 * chance.normal(size=(10, 384))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    pairs = close_pairs(np.arange(size), vectors.__getitem__, 0.85, 50)
    assert {pair[:2] for pair in pairs} == {(row, row + 100) for row in range(10)}
