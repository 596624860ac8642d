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
        "&#8203;:contentReference[oaicite:3]{index=3}",
        "&#8203;:citation[oaicite:0]{index=0}&#8203;",
        "&#8203;`【oaicite:2】`&#8203;",
        "[oaicite:1]",
        "citeturn0search1",
        "navlistMore on thisturn0news1,turn0news2",
        'image_group{"layout": "carousel", "query": ["Oslo"]}',
    ],
)
def test_a_marker_leaves_nothing(mark):
    assert without_markers(f"It rains {mark}. Take a coat.") == "It rains. Take a coat."


def test_the_words_that_a_marker_shows_stay():
    city = marker("entity", '["city", "Oslo", 0]')
    assert without_markers(f"See {city}, \ue203a port\ue204.\ue206") == "See Oslo, a port."
    assert without_markers("【重要】 turn2 left") == "【重要】 turn2 left"
    assert without_markers('See entity["city","Oslo","Norway"].') == "See Oslo."
    assert without_markers('print(entity["name"])') == 'print(entity["name"])'


def test_a_box_gives_its_title_and_its_words():
    draft = ':::writing{variant="email" id="7" subject="Rent"}\nDear Bo,\n\nIt is paid.\n:::'
    assert (
        without_markers(f"Here:\n{draft}\nMore?") == "Here:\nRent\nDear Bo,\n\nIt is paid.\nMore?"
    )
    cards = ':::contextList\n【{"image_fetch": "Oslo"}】\n**Oslo**\n:::'
    assert without_markers(cards) == "**Oslo**"
    assert without_markers(":::note\nMind the step\n:::") == ":::note\nMind the step\n:::"
