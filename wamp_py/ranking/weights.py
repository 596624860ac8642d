"""How much each signal counts. `python -m benchmarks.fit` fits these for a model."""

from typing import NamedTuple


class Weights(NamedTuple):
    """In units of the cosine between a question and a note, as fitted for the default model."""

    keywords: float = 0.42
    in_period: float = 0.46
    in_episode: float = 0.57
    lacks_name: float = 0.26

    # These put the turns of conversations in order among themselves.
    turn_own: float = 0.25
    turn_question_before: float = 0.23
    turn_reply: float = 0.06
    turn_goes_on: float = 0.07
    turn_first_mention: float = 0.14
    turn_best_nearby: float = 0.36
    turn_words_nearby: float = 0.28
    turn_other_speaker: float = 0.22
    turn_length: float = 0.05
    turn_opens: float = 0.06
    turn_asks: float = -0.03
    turn_of_self: float = 0.04
    turn_tells_time: float = 0.03
    turn_wanted_time: float = 0.23
    turn_wanted_name: float = 0.08
    turn_in_period: float = 0.28
