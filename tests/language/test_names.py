import pytest

from wamp_py.language.names import named_in, names_in, together


@pytest.mark.parametrize(
    ("texts", "names"),
    [
        (["Met Mira in Saltmarch on Monday"], [{"Mira", "Saltmarch"}]),
        (["Mira's boat sank", "We owe Mira"], [{"Mira"}, {"Mira"}]),
        (["Sailed the Widow's Gut to King's Landing"], [{"Widow's Gut", "King's Landing"}]),
        (["Born at St. Mary's Hospital in St. Ives"], [{"St. Mary's Hospital", "St. Ives"}]),
        (["We took Mira's Skoda"], [{"Mira", "Skoda"}]),
        (["Prefers tea", "Bought a mule. The end", "I said OK"], [set(), set(), set()]),
        (["Aldric Venn is the mayor", "We saw Venn"], [{"Aldric Venn"}, {"Aldric Venn"}]),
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


def test_a_shared_surname_does_not_join_two_people():
    found = names_in(["We met Tobin Reed", "We met Elsie Reed", "We met Reed"])
    assert found == [{"Tobin Reed", "Reed"}, {"Elsie Reed", "Reed"}, {"Reed"}]


def test_a_known_name_counts_at_the_start_of_a_sentence_and_keeps_its_spelling():
    assert names_in(["Zoe called", "We met Zoe Hart"], known=["Zoë"]) == [{"Zoë"}, {"Zoë"}]


def test_names_that_appear_together_are_counted():
    crowd = {f"Name{number}" for number in range(20)}
    pairs = together([{"Ada", "Bo"}, {"Ada", "Bo", "Cy"}, crowd])
    assert pairs == {("Ada", "Bo"): 2, ("Ada", "Cy"): 1, ("Bo", "Cy"): 1}


def test_a_verb_in_a_query_names_nothing():
    texts = ["The boat left for Sallow Reach"]
    assert named_in("who lives in the reach", texts) == ["Sallow Reach"]
    assert named_in("How do we reach the abbey?", texts) == []
