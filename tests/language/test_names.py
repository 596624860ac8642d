import pytest

from wamp_py.language.names import NameFinder, may_be_one, named_in, names_in, together


@pytest.mark.parametrize(
    ("texts", "names"),
    [
        (["Met Mira in Saltmarch on Monday"], [{"Mira", "Saltmarch"}]),
        (["Mira's boat sank", "We owe Mira"], [{"Mira"}, {"Mira"}]),
        (["Sailed the Widow's Gut to King's Landing"], [{"Widow's Gut", "King's Landing"}]),
        (["Born at St. Mary's Hospital in St. Ives"], [{"St. Mary's Hospital", "St. Ives"}]),
        (["We took Mira's Skoda"], [{"Mira", "Skoda"}]),
        (["Prefers tea", "Bought a mule. The end", "I said OK"], [set(), set(), set()]),
        (["Aldric Venn is the mayor", "We saw Venn"], [{"Aldric Venn"}, {"Venn"}]),
        (["Flew to New York", "A train to York"], [{"New York"}, {"York"}]),
        (["My sister Anna rang", "Ask for Anna Berg"], [{"Anna"}, {"Anna Berg"}]),
        (
            ["Lunch with Will", "Will owes me", "Will this do?", "I will"],
            [{"Will"}] * 2 + [set()] * 2,
        ),
        (
            ["We met April", "June sings", "Due in April", "By 3 May"],
            [{"April"}, {"June"}, set(), set()],
        ),
        (["May I go?", "March 3 is free", "See you next August"], [set()] * 3),
        (
            ["She works at IBM", "IBM rang", "Send a PDF", "BACK AT SIX"],
            [{"IBM"}] * 2 + [set()] * 2,
        ),
        (["Ask Dr. Okafor", "Captain Rusk left"], [{"Okafor"}, {"Rusk"}]),
        (["Hey Mira, wait", "We owe Mira"], [{"Mira"}, {"Mira"}]),
        (["A book by Ursula Le Guin and Seán O'Brien"], [{"Ursula Le Guin", "Seán O'Brien"}]),
        (["We tamed Ash", "Ash fell on the ash heap"], [{"Ash"}, {"Ash"}]),
        (["See `new Foo` at https://example.org/Bar"], [set()]),
        (["Notes On How We Plan Long Dull Winter Road Trips"], [set()]),
        (["Saw [[the mill|it]]", "The mill burned", "A miller"], [{"the mill"}] * 2 + [set()]),
        (["[[People/Mira#Debts]] ![[map.png]] [[ ]]", "Mira left"], [{"Mira"}, {"Mira"}]),
        (["[[小白]]是猫", "我喂了小白"], [{"小白"}, {"小白"}]),
        (["Der Zug fährt mit dem Gepäck nach München"], [{"München"}]),
        (["Это Анна", "Спросил Анну", "Здесь Анна"], [{"Анна"}] * 3),
    ],
)
def test_names_are_found(texts, names):
    assert names_in(texts) == names


def test_a_part_of_a_name_is_only_similar_to_it():
    assert may_be_one("Reed", "Tobin Reed") and may_be_one("Zoë Hart", "Zoe")
    assert not may_be_one("Tobin Reed", "Elsie Reed")


def test_a_lone_first_word_is_left_for_a_model_to_judge():
    finder = NameFinder(["Sarah owes me", "Rent is due", "Tea is hot", "I like tea", "Mum rang"])
    assert finder.doubtful() == ["Rent", "Sarah"]
    assert finder.names({"Sarah"}) == [{"Sarah"}, set(), set(), set(), set()]


def test_a_known_name_that_is_also_a_month_counts_wherever_it_is_no_date():
    texts = ["Flowers for April", "April and I swam", "April: call back", "Due in April"]
    assert names_in(texts, known=["April"]) == [{"April"}] * 3 + [set()]


def test_a_known_name_counts_at_the_start_of_a_sentence_and_keeps_its_spelling():
    assert names_in(["Zoe called", "We met Zoe"], known=["Zoë"]) == [{"Zoë"}, {"Zoë"}]


def test_names_that_appear_together_are_counted():
    crowd = {f"Name{number}" for number in range(20)}
    pairs = together([{"Ada", "Bo"}, {"Ada", "Bo", "Cy"}, crowd])
    assert pairs == {("Ada", "Bo"): 2, ("Ada", "Cy"): 1, ("Bo", "Cy"): 1}


def test_a_verb_in_a_query_names_nothing():
    texts = ["The boat left for Sallow Reach"]
    assert named_in("who lives in the reach", texts) == ["Sallow Reach"]
    assert named_in("How do we reach the abbey?", texts) == []
