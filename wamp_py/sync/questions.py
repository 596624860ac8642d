"""Where a round stops for the person, because going on would erase too much."""

from typing import Literal, NamedTuple

from wamp_py.errors import Conflict

MOST_UNASKED = 100  # entries that a round may erase without asking

# "keep" sends the entries out again. "keep_unsent" keeps only what no other device has seen.
Choice = Literal["erase", "keep", "keep_unsent"]
CHOICES: tuple[Choice, ...] = ("erase", "keep", "keep_unsent")


class Question(NamedTuple):
    about: Literal["many", "everything"]
    entries: int
    unsent: int = 0

    def __str__(self) -> str:
        if self.about == "many":
            what = f"Another device has erased {self.entries:,} entries that are still here."
        else:
            entries = "1 entry" if self.entries == 1 else f"{self.entries:,} entries"
            unsent = f", {self.unsent:,} of them new or changed since" if self.unsent else ""
            what = f"Everything was erased on all devices. This one has {entries}{unsent}."
        return f"{what} Sync is waiting for your yes before it erases them."


class Answer(NamedTuple):
    choice: Choice
    to: Question | None = None  # what the person was shown; without it, whatever comes up


class Unanswered(Conflict):
    def __init__(self, question: Question) -> None:
        super().__init__(str(question))
        self.question = question


def choice_for(question: Question, answer: Answer | None) -> Choice:
    """Raises Unanswered unless the person has answered this very question."""
    if answer is None or answer.to not in (None, question):
        raise Unanswered(question)
    return answer.choice
