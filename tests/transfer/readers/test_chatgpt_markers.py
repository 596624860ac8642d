import pytest

from wamp_py.transfer.readers.chatgpt_markers import without_markers


def marker(*fields):
    return "\ue200" + "\ue202".join(fields) + "\ue201"


@pytest.mark.parametrize(
    "mark",
    [
        marker("cite", "turn0search1", "turn0news2"),
        marker("filecite", "turn1file0", "L3-L9"),
        marker("i", "turn0image0"),
        marker("image_group", '{"query": ["Oslo"]}'),
        marker("navlist", "More on this", "turn0news1"),
        "【11†source】",
        "【4:0†notes.pdf】",
        ":contentReference[oaicite:0]{index=0}",
        "citeturn0search1",
    ],
)
def test_a_marker_leaves_nothing(mark):
    assert without_markers(f"It rains {mark}. Take a coat.") == "It rains. Take a coat."


def test_the_words_that_a_marker_shows_stay():
    city = marker("entity", '["city", "Oslo", 0]')
    assert without_markers(f"See {city}, \ue203a port\ue204.\ue206") == "See Oslo, a port."
    assert without_markers("【重要】 turn2 left") == "【重要】 turn2 left"
