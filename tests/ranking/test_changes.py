"""The signs that a newer note changes an older one."""

import pytest

from wamp_py.ranking.changes import signs


@pytest.mark.parametrize("who", ["sister", "girlfriend", "niece", "grandson", "neighbour"])
def test_what_is_said_of_somebody_close_is_not_said_of_the_person(who):
    assert signs("I live in Leeds", f"My {who} is living in York", 0.5).other_subject
    assert not signs("I live in Leeds", "I am living in York", 0.5).other_subject
