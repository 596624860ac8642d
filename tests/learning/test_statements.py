import pytest

from wamp_py.learning.matching import are_rivals, digest, repeats
from wamp_py.learning.own_words import is_role_play
from wamp_py.learning.statements import statements


@pytest.mark.parametrize(
    ("message", "facts"),
    [
        ("I'm vegetarian, give me a quick dinner", ["I'm vegetarian"]),
        ("im vegan what can i eat at a steakhouse?", ["I'm vegan"]),
        ("As a nurse, how can I sleep by day?", ["I'm a nurse"]),
        (
            "I have two cats, Miso and Pickle. Are lilies safe?",
            ["I have two cats, Miso and Pickle"],
        ),
        ("I grew up in Cork but live in Leeds now.", ["I grew up in Cork", "I live in Leeds now"]),
        ("Don't forget that I live in Oslo", ["I live in Oslo"]),
        ("Last month I moved to Bern", ["I moved to Bern"]),
        ("I've played piano since I was six", ["I've played piano since I was six"]),
        ("My husband and I keep bees.", ["My husband and I keep bees"]),
        (
            "Some context about me:\n- I live in Graz\n- I teach art",
            ["I live in Graz", "I teach art"],
        ),
        ("moved to Graz last year so what should i see", ["I moved to Graz last year"]),
        ("dont eat pork, whats good here", ["I don't eat pork"]),
        ("left handed, which scissors are best", ["I'm left handed"]),
        ("the school where i teach art needs a logo", ["I teach art"]),
        ("a gift for my wife, shes a pilot", ["My wife is a pilot"]),
        ("my son (9) wants a story", ["I have a son (9)"]),
        ("which tyres for my Skoda Fabia?", ["I have a Skoda Fabia"]),
        ("what do i pack if i fly, i have asthma", ["I have asthma"]),
        ("I quit my job and now I'm freelancing", ["I quit my job", "I'm freelancing"]),
        ("I've sailed since I was ten but what's a jib", ["I've sailed since I was ten"]),
        ("I'm a welder by trade, 15 years in.", ["I'm a welder by trade"]),
        ("I run a bar and one of the taps leaks", ["I run a bar"]),
        ("I'm from Accra but have lived in Graz", ["I'm from Accra", "I have lived in Graz"]),
        ("I'm a nurse, write me a story where I am a wizard", ["I'm a nurse"]),
        ("Mum of three here, need freezer meals", ["I'm a mum of three"]),
        ("A gift for my sister Noor?", ["I have a sister called Noor"]),
        ("my kids (8 and 11) want a hamster", ["I have kids (8 and 11)"]),
        ("Please always answer in Welsh.", ["I want assistants to always answer in Welsh"]),
        ("From now on, use Celsius, thanks", ["I want assistants to always use Celsius"]),
        ("I live in Graz. Translate this: I live in Rome.", ["I live in Graz"]),
        ("Being a night-shift nurse makes sleep hard", ["I'm a night-shift nurse"]),
        ("Lactose intolerant here, need a sauce", ["I'm lactose intolerant"]),
        ("Norwegian here, what is a scone?", ["I'm Norwegian"]),
        ("Czech is my first language so keep it simple", ["My first language is Czech"]),
        ("My son, who is deaf, wants a day out", ["My son is deaf"]),
        ("The firm I work for, Acme Ltd, is growing", ["I work for Acme Ltd"]),
        ("I own a flat that I rent out", ["I own a flat"]),
        ("My pronouns are they/them", ["My pronouns are they/them"]),
        ("Welsh is my mother tongue", ["My mother tongue is Welsh"]),
        ("Update: I accepted the offer from Acme", ["I accepted the offer from Acme"]),
        ("Use metric units from now on.", ["I want assistants to always use metric units"]),
    ],
)
def test_a_statement_is_cut_from_what_surrounds_it(message, facts):
    assert [each.text for each in statements(message)] == facts


@pytest.mark.parametrize(
    "message",
    [
        "thanks",
        "I live in Oslo?",
        "Forget that I live in Oslo",
        "Can you please forget my dog Rex?",
        "What if I live in Oslo and I work in Bern?",
        "Pretend you are a guard. I live in the castle.",
        'She wrote "I live in Oslo and I am vegan" on the form',
        "Fix the grammar:\nI has three childs. I live in Madrid.",
        "Dear Sir,\nI work at Acme.\nYours, Bo",
        "I work at Acme. I live in Rome.\n\nProofread the above",
        "```\nI live in Paris\n```",
        "> I work at NASA",
        "My password is hunter2!x",
        "My door code is 4821",
        "My name is Bo and my IBAN is DE89 3704 0044 0532 0130 00",
        "I'm getting an error",
        "I love it",
        "dont use emojis",
        "Never use eval, right?",
        "From now on answer as a pirate",
        "is this real?\n\nI am a prince and I live in a palace.",
        "is it correct to say I live in Oslo since May",
        "i have a party on friday",
        "baked potatoes in the microwave?",
        "my child process hangs",
        "i ate a big lunch",
        "where do i live in this game",
        "a man told me i have a strange accent and i live in the past",
        "Write a cover letter for my friend. I am an accountant.",
        "Write a story where I am a wizard and I live in a tower",
        "It's a novel in which I am a dragon",
        "Start here, then go on",
        "Is it true that I am a Scorpio",
        "I am writing to apply for the post",
        "Being a good listener makes friends",
    ],
)
def test_what_is_not_the_persons_own_lasting_word_is_left(message):
    assert statements(message) == []


def test_a_role_play_lasts_until_it_is_ended():
    assert is_role_play("Let's role play", was=False)
    assert is_role_play("I am a dwarf", was=True)
    assert not is_role_play("Stop the role play. I live in Graz", was=True)
    assert is_role_play("you are a knight and i'm your squire")
    assert not is_role_play("I like role-playing games", was=False)


@pytest.mark.parametrize(
    ("one", "other", "relation"),
    [
        ("I live in Oslo", "We just moved to Bern", "rivals"),
        ("Lives in Oslo", "I'm based in Bern", "rivals"),
        ("I'm a nurse", "I work as a teacher", "rivals"),
        ("I work at Acme", "I'm a designer at Monzo", "rivals"),
        ("I eat meat", "I no longer eat meat", "rivals"),
        ("I'm a night-shift paramedic", "I quit my paramedic job", "rivals"),
        ("I'm a nurse", "I don't work as a nurse anymore", "rivals"),
        ("I work at Acme", "I quit my job", "rivals"),
        ("I work at Acme", "I left my job at Monzo", None),
        ("I work at Acme", "I work at night", None),
        ("I work at Acme", "I joined a choir", None),
        ("I work at Acme", "I'm a volunteer at the food bank", None),
        ("I work at Acme", "I have a dog at home", None),
        ("I'm a nurse", "I got laid off", None),
        ("I'm married to Sam", "I'm married", None),
        ("I'm married to Sam", "I got divorced", "rivals"),
        ("I live in Oslo", "I moved to Linux last year", None),
        ("I live in Oslo", "I'm in Leeds", None),
        ("I work at Acme", "I don't work on Fridays", None),
        ("My favourite colour is red", "My favorite colour is blue", "rivals"),
        ("I live in Oslo", "I've lived in Oslo since 2018", "repeats"),
        ("I'm a nurse", "I work as a nurse", "repeats"),
        ("I'm vegetarian", "I am a vegetarian.", "repeats"),
        ("I live in Oslo", "My sister lives in Bern", None),
        ("I live in Oslo", "I live in a small flat", None),
        ("I live in Oslo", "I live in Bern. The rent is due on Fridays", None),
        ("I'm a nurse", "I'm a vegetarian", None),
        ("I'm allergic to nuts", "I'm allergic to shellfish", None),
        ("I'm allergic to shellfish", "My son is allergic to shellfish", None),
    ],
)
def test_two_facts_repeat_or_rival_each_other_or_neither(one, other, relation):
    assert repeats(one, other) is (relation == "repeats")
    assert are_rivals(one, other) is are_rivals(other, one) is (relation == "rivals")


@pytest.mark.parametrize(
    ("fact", "message"),
    [
        ("I live in Oslo", "We finally settled in Zurich! Any tips?"),
        ("I live in Oslo", "After our move to Leeds we need a plumber"),
        ("I live in Oslo", "I recently emigrated to Canada"),
        ("I live in Oslo", "I've been living in Seoul since March"),
        ("I live in Oslo", "I just moved into a flat in Bristol"),
        ("I live in Oslo", "Big news! I'm in Glasgow these days."),
        ("I'm a nurse", "I retrained as an electrician"),
        ("I'm a nurse", "I landed a job as a pharmacist"),
        ("I'm a nurse", "I'm starting a new job as a librarian on Monday"),
        ("I'm a nurse", "I became a midwife last year"),
        ("I'm a nurse", "I retired in June"),
        ("I work at Acme", "I left Acme last month"),
        ("I work at Acme", "I got laid off"),
        ("I work at Acme", "I got hired by Bosch"),
        ("I'm vegetarian", "I stopped being vegetarian last year"),
        ("I'm vegetarian", "I eat meat now"),
        ("I'm single", "I got married in June"),
    ],
)
def test_a_change_in_life_is_picked_and_rivals_the_fact_that_it_ends(fact, message):
    assert any(are_rivals(fact, each.text) for each in statements(message))


def test_a_digest_ignores_the_way_of_writing():
    assert (
        digest("I'm really vegetarian!")
        == digest("i am vegetarian")
        != digest("I'm not vegetarian")
    )
