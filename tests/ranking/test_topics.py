import pytest

from wamp_py.ranking.topics import answered_topics, asked_topics, mentioned_topics


def test_a_general_word_asks_for_a_topic_and_a_narrow_one_does_not():
    assert asked_topics(["any", "pets"]) == mentioned_topics(["my", "dog"]) == {"pet"}
    assert not asked_topics(["my", "cat"])


@pytest.mark.parametrize(
    ("note", "answers"),
    [
        ("my manager is renata", {"boss"}),
        ("had lunch with my manager", set()),
        ("we moved back to leeds", {"home"}),
        ("likes live music", set()),
    ],
)
def test_a_note_can_mention_a_topic_without_answering_it(note, answers):
    assert answered_topics(note.split()) == answers
