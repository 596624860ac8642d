"""How much each signal counts. `python -m benchmarks.fit` fits these for a model."""

from typing import NamedTuple


class Weights(NamedTuple):
    """In units of the cosine between a question and a note, as fitted for the default model."""

    keywords: float = 0.42
    all_words: float = 0.18
    in_period: float = 0.46
    in_episode: float = 0.57
    # What a note loses if it lacks something that the question has or asks for.
    lacks_name: float = 0.26
    best_lacks_name: float = 0.31  # these two are lost by every entry
    best_has_only_names: float = 0.24
    lacks_trait: float = 0.06
    # What an entry loses when an equal match is closer to the time that is asked about.
    not_now: float = 0.0
    not_latest: float = 0.31
    not_earliest: float = 0.28
    not_earlier: float = 0.1
    repeats: float = 0.4  # in a list, for saying what a better entry said

    # Turns of a conversation.
    turn: float = -0.31  # puts them on the scale of notes, which have no neighbours to gain from
    turn_own: float = 0.39
    turn_question_before: float = 0.33
    turn_reply: float = 0.1
    turn_goes_on: float = 0.12
    turn_first_mention: float = 0.21
    turn_best_nearby: float = 0.54
    turn_best_nearby_in_list: float = 0.25
    turn_words_nearby: float = 0.4
    turn_other_speaker: float = 0.33
    turn_length: float = 0.09
    turn_opens: float = 0.06
    turn_asks: float = -0.06
    turn_of_self: float = 0.06
    turn_has_name: float = 0.04
    turn_tells_time: float = 0.06
    turn_wanted_time: float = 0.31
    turn_wanted_name: float = 0.11
    turn_in_period: float = 0.53


class ChangeWeights(NamedTuple):
    """Log-odds that a newer note changes an older one. `changes.signs` explains each."""

    base: float = -6.1
    cosine: float = 9.5
    shared_words: float = 0.4
    tells_of_change: float = 2.4
    old_is_event: float = -2.8
    other_subject: float = -2.0
    same_opening: float = 0.4
    same_role: float = 1.2
    same_topic: float = 3.6
    other_amount: float = 1.0
    two_differences: float = -0.3
    additive: float = -2.7
    other_names: float = 0.9
    only_names_shared: float = -0.5
