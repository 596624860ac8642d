import pytest

from wamp_py.learning.judging import facts_in
from wamp_py.learning.matching import digest, gist
from wamp_py.learning.statements import statements
from wamp_py.native.model import OnnxModel


@pytest.fixture(scope="module")
def real_model():
    return OnnxModel()


@pytest.mark.parametrize(
    ("message", "stated"),
    [
        ("I'm vegetarian, give me a quick dinner", "I'm vegetarian"),
        ("im vegan what can i eat at a steakhouse?", "I'm vegan"),
        ("As a nurse, how can I sleep by day?", "I'm a nurse"),
        ("Since I'm new to chess, which opening should I learn?", "I'm new to chess"),
        ("I have two cats, Miso and Pickle. Are lilies safe?", "I have two cats, Miso and Pickle"),
        ("By the way, I live in Oslo.", "I live in Oslo"),
        ("Don't forget that I live in Oslo", "I live in Oslo"),
        ("I'm a welder and I was wondering about pensions", "I'm a welder"),
        ("what do i pack if i fly, i have asthma", "I have asthma"),
        ("Some context about me:\n- I live in Graz", "I live in Graz"),
        ("A gift for my sister?", "I have a sister"),
        ("Please always answer in Welsh.", "Please always answer in Welsh"),
        ("I live in Graz. Translate this: I live in Rome.", "I live in Graz"),
    ],
)
def test_only_an_opening_and_a_request_are_taken_off(message, stated):
    assert statements(message) == [stated]


@pytest.mark.parametrize(
    "sentence",
    [
        "I'm not so sure that I'm looking for a better balance",
        "Nobody believes that I live in Oslo",
        "No one in my family drinks",
        "I have no allergies. Except penicillin",
        "I eat meat. But never pork",
        "I'm not diabetic, my lodger is",
        "Until 2019, I lived in Paris",
        "I eat meat, but only at weekends",
        "I love my job, except when I have to travel",
        "I cook, make bread and grow beans",
        "I would move to Spain if I could afford it",
        'I\'m reading "The Name of the Rose and Other Stories"',
        "So-called smart phones are not for my eyes",
    ],
)
def test_a_sentence_stays_whole_where_a_cut_would_change_it(sentence):
    assert statements(f"{sentence}.") == [sentence]


@pytest.mark.parametrize(
    "message",
    [
        "thanks",
        "I live in Oslo?",
        "I'm a pilot. Just kidding, I drive a bus.",
        "I'm 45. Sorry, typo, 54.",
        "I live in Rome. Well, not really, I only wish I did.",
        "My brand vision is",
        "My target audience is ...",
        "My brand vision is:\nUniting the world",
        'my brand vision is : "We unite the world"',
        "If I'm vegan, what can I eat?",
        "Forget that I live in Oslo",
        "Can you please forget my dog Rex?",
        "What if I live in Oslo and I work in Bern?",
        "My password is hunter2!x",
        "My door code is 4821",
        "My name is Bo and my IBAN is DE89 3704 0044 0532 0130 00",
        "Never use eval, right?",
    ],
)
def test_a_fragment_a_question_or_a_secret_is_no_statement(message):
    assert statements(message) == []


async def test_lasting_facts_are_kept_with_their_topics(real_model):
    messages = [
        "I'm a crane operator. I have a TSV file with a bad header. How do I open it?",
        "My sister is a vet. I want you to write her a card.",
        "I can't eat sesame, it brings me out in hives. I like the second recipe better.",
        "I'm vegetarian and I need a dinner idea for tonight",
        "I have a large family, so I only drive cars with seven seats",
    ]
    assert await facts_in(messages, real_model) == [
        [("I'm a crane operator", "work")],
        [("My sister is a vet", "family")],
        [("I can't eat sesame, it brings me out in hives", "food")],
        [("I'm vegetarian", "food")],
        [(messages[-1], "home")],
    ]


def test_a_digest_ignores_the_way_of_writing_and_never_changes():
    assert digest("I'm really vegetarian!") == digest("i am vegetarian") == "22232481b89"
    assert digest("I'm not vegetarian") != digest("I'm vegetarian")


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("I live in Oslo", "The user lives in Oslo.", True),
        ("I'm vegetarian", "I am a vegetarian.", True),
        ("I have two cats", "Has two cats", True),
        ("I am a nurse", "I was a nurse", False),
        ("I like cats more than dogs", "I like dogs more than cats", False),
        ("I'm from Leeds", "I'm in Leeds", False),
        ("I'm allergic to shellfish", "My son is allergic to shellfish", False),
    ],
)
def test_two_facts_have_one_gist_only_if_they_say_the_same(one, other, is_same):
    assert (gist(one) == gist(other)) is is_same
