"""The commonest questions about oneself, whose answers seldom share a word with them."""

import re
from typing import NamedTuple


class Matter(NamedTuple):
    topic: str  # the tag of the facts that may answer it
    question: str
    answer: str  # what such a fact says

    def is_answered_by(self, fact: str) -> bool:
        return bool(re.search(rf"\b(?:{self.answer})", fact, re.IGNORECASE))


_WHAT_IS_MY = r"what (?:is |s |are )?my (?:current )?"
_MATTERS = (
    Matter(
        "work",
        rf"{_WHAT_IS_MY}(?:job(?: title)?|profession|occupation|role|career|line of work)"
        r"|what do i (?:work as|do(?: for (?:a living|work))?)|what job do i (?:do|have)"
        r"|(?:where|who) do i work(?: for)?",
        r"work(?:s|ing)? (?:as|at|for|in)\b|job\b|role\b|(?:m|am|is|been|became|as) (?:now )?an? "
        r"|retired|unemployed|laid off|teach|runs? |joined|hired|promoted|started at",
    ),
    Matter(
        "home",
        rf"where (?:do i live|am i (?:living|based))|{_WHAT_IS_MY}(?:city|town|location)"
        r"|(?:what|which) (?:city|town|country) (?:do i live|am i) in",
        r"(?<!used to )(?:lives?|living|moved|relocated|emigrated|settled|reside|based"
        r"|home is|(?:m|am|re|are) in)\b",
    ),
    Matter("basics", rf"how old am i|{_WHAT_IS_MY}age", r"(?:m|am|is|turned) \d\d\b"),
    Matter("food", rf"{_WHAT_IS_MY}(?:diet|dietary \w+)|what (?:can|do) i (?:not )?eat", ""),
    Matter("interests", rf"{_WHAT_IS_MY}(?:hobbies|hobby|interests)|what do i do for fun", ""),
)


def matter_of(question: str) -> Matter | None:
    words = " ".join(re.findall(r"\w+", question.lower())).replace("whats ", "what s ")
    words = re.sub(r" (?:now|again|these days)$", "", words)
    return next((each for each in _MATTERS if re.fullmatch(each.question, words)), None)
