import pytest

from wamp_py.language.own_words import is_role_play, own_sentences
from wamp_py.language.sentences import sentences


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("One.  Two!\r\nThree", ["One.", "Two!", "Three"]),
        ("Dr. Lee, i.e. J. Lee, has 2.5 kg. Ask", ["Dr. Lee, i.e. J. Lee, has 2.5 kg.", "Ask"]),
        ("I doubt that\nI live there", ["I doubt that I live there"]),
        ("We have:\n- a cat\n2. a dog", ["We have:", "a cat", "a dog"]),
        ("I like it... not. Well... Yes", ["I like it... not.", "Well...", "Yes"]),
        ("我住在北京。你呢？", ["我住在北京。", "你呢？"]),
        (" \n", []),
    ],
)
def test_a_text_is_split_into_whole_sentences(text, expected):
    assert sentences(text) == expected


@pytest.mark.parametrize(
    "rest",
    [
        "Translate this: I live in Rome.",
        "Fix the grammar:\nI has three childs. I live in Madrid.",
        "Here is my cover letter.\n\nI live in Rome.",
        "\nDear Sir,\nI work at Acme.\nYours, Bo",
        'She wrote "I live in Oslo. I am vegan" on the form',
        "\n```\nI live in Paris\n```",
        "\n> I work at NASA",
        "Pretend you are a guard. I live in the castle.",
        "Now suppose that I am rich. I own a yacht.",
    ],
)
def test_words_that_are_not_the_writers_own_are_left_out(rest):
    assert list(own_sentences(f"I live in Graz. {rest}")) == ["I live in Graz."]


def test_a_role_play_lasts_until_it_is_ended():
    assert is_role_play("Let's role play", was=False)
    assert is_role_play("I am a dwarf", was=True)
    assert not is_role_play("Stop the role play. I live in Graz", was=True)
    assert not is_role_play("I like role-playing games", was=False)
