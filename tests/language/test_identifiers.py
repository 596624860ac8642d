import pytest

from wamp_py.language.identifiers import humps, identifiers


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("see src/app.py, and flush_queue()", ["src/app.py", "flush_queue"]),
        ("it is at https://example.org/a/1.", ["https://example.org/a/1"]),
        ("kiln-api-dev calls getName about INV-2041", ["kiln-api-dev", "getName", "INV-2041"]),
        ("a well-known pub, e.g. on 3/6/2024 at 9:30", []),
    ],
)
def test_identifiers_are_told_from_words_and_figures(text, found):
    assert identifiers(text) == found


def test_camel_case_is_cut_at_its_humps():
    assert humps("parseHTTPResponse in Oslo") == "parse HTTP Response"
    assert humps("NASA and the URLs") == ""
