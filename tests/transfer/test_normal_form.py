import unicodedata

from wamp_py.transfer.normal_form import normalised


def test_it_agrees_with_the_standard_on_real_text():
    text = "Cafe\u0301, Vie\u0302\u0323t, \u1112\u1161\u11ab " * 500 + "😀" * 999 + "e\u0301"
    for form in ("NFC", "NFD"):
        assert normalised(form, text) == unicodedata.normalize(form, text)


def test_a_long_run_of_marks_is_sorted_in_short_pieces_and_loses_none():
    text = "x" + "\u0315\u0300" * 50_000
    result = normalised("NFC", text)
    assert sorted(result) == sorted(text)
    assert "\u0315" in result[:300]  # sorted whole, these would all come last
