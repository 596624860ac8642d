from datetime import UTC, datetime

import pytest

from wamp_py.ranking.episodes import labels, named_episodes
from wamp_py.ranking.question import understand

NOW = datetime(2026, 3, 11, 15, tzinfo=UTC)


@pytest.mark.parametrize(
    ("query", "when"),
    [
        ("where do I live?", "now"),
        ("what should I pack before the flight?", "now"),
        ("how old was the cat?", "now"),
        ("what is her last name?", "now"),
        ("where is the first aid kit?", "now"),
        ("what did I cook last week?", "now"),
        ("where did I live before?", "earlier"),
        ("what was my old number?", "earlier"),
        ("who used to run the inn?", "earlier"),
        ("Wo habe ich früher gewohnt?", "earlier"),
        ("when did we first meet?", "earliest"),
        ("what is the original date?", "earliest"),
        ("the last time I ran", "latest"),
        ("what is the latest on Quill?", "latest"),
    ],
)
def test_which_time_is_asked_about(query, when):
    assert understand(query, NOW).when == when


def test_episodes_are_labelled_by_tags_and_headings():
    found = labels("## Chapter 3: the ford", ["Session-02", "game/act 1", "inv-20417", "misc"])
    assert list(found) == [("session", 2), ("act", 1), ("chapter", 3)]


@pytest.mark.parametrize(
    ("query", "numbers"),
    [
        ("what happened in session 2?", [2]),
        ("session-2", [2]),
        ("Session two", [2]),
        ("the second session", [2]),
        ("the first session", [1]),
        ("last session", [10]),
        ("the last two sessions", [9, 10]),
        ("two sessions ago", [9]),
        ("before session 3", [1, 2]),
        ("since session 9", [9, 10]),
        ("sessions 2 to 9", [2, 3, 9]),
        ("session 7", None),
        ("when is our session?", None),
    ],
)
def test_named_episodes(query, numbers):
    known = {"session": {1, 2, 3, 9, 10, 11}}
    named = named_episodes(query, known, is_held=lambda term: term != "#session 11")
    assert (named and named.terms) == (numbers and [f"#session {each}" for each in numbers])
