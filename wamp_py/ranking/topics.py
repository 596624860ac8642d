"""Everyday topics that people ask about in one English word and note down in another."""

import re
from itertools import pairwise

# The words, and pairs of words, that ask about each topic. Those after the bar only tell of it:
# a question about pets wants a note on a dog, and one about a cat does not.
_WORDS = {
    "age": "how old, age | years old, born, aged",
    "betrayal": """traitor, betray, betrayed, betraying, spy, spying, informant | secretly, sold us,
        sold our, double agent""",
    "boss": "boss, manager, supervisor, report to, reports to | reporting to",
    "car": "car, vehicle, i drive | drives a",
    "credit": "owes us, owes me, owe us, owe me, owed us, owed me | we lent, i lent",
    "death": "die, died, dead, death, killed, murdered | poisoned, slain, assassinated",
    "debt": "owe, owes, owed, owing, debt, debts, loan | borrowed, lent us, lent me, repay, unpaid",
    "diet": "diet, vegetarian, vegan, eat meat | pescatarian, eats meat, eating meat",
    "doctor": "doctor, gp, physician | dr",
    "family": "family, relatives, sibling, siblings | brother, brothers, sister, sisters",
    "fear": "afraid, scared, fear, fears, terrified, frightened, phobia |",
    "home": """live, lives, we staying, my address, home address, our base, wohne, vivo,
        habite, живу | lived, living in, moved to, moved into, moved in, moved back, moved house,
        relocated, based in, staying at, hideout, headquarters, gezogen, umgezogen, mudé, déménagé,
        переехал, переехала""",
    "injury": "injury, injuries, injured, hurt, wounded | sprained, twisted, fractured",
    "job": """i work, my job, employer | work at, work as, work for, works at, works as, works for,
        working at, working as, new job, employed, first day, started at, promoted""",
    "level": "level | levelled, leveled, lvl",
    "medicine": "medication, medications, medicine, medicines | tablet, tablets, pills, mg, dose",
    "money": "money, funds, treasury, cash, much gold | fund, purse, coffers, balance, savings",
    "partner": """partner, married, dating, i single | engaged, divorced, is single, am single,
        m single, girlfriend, boyfriend, broke up, proposed, started seeing""",
    "pay": "salary, earn, earns, earning, wage, wages, income | a raise, pay rise",
    "pet": "pet, pets | dog, dogs, cat, cats, puppy, kitten, adopted",
    "ruler": """who rules, who leads, who ruled, ruler, leader, in charge | ruled, rules over,
        mayor, king, queen, baron, baroness, governor, taken over, took over, elected, crowned""",
    "travel": "trip, trips, holiday, holidays, vacation, travelled, traveled | visited, weekend in",
    "weight": "weigh, weighs, weighed, weight | kg, lbs",
}
# Some topics have one answer at a time. These phrases give it, and do more than mention the topic.
_ANSWERS = {
    "boss": r"(?:boss|manager) is (?!\w+ing)|is my (?:new )?(?:boss|manager)|reports? to",
    "car": r"drives? an?|car is an?",
    "diet": r"(?:am|m|is|went|gone|longer)(?: a)? (?:vegan|\w+tarian)|eat(?:s|ing)? meat",
    "doctor": r"(?:doctor|gp) is|is my (?:new )?(?:doctor|gp)|registered with dr",
    "home": r"(?:lives?|living|based|staying) (?:in|at)|(?:moved|relocated)(?: \w+){0,2} (?:in)?to"
    r"|wohne|bin (?:\w+ )+(?:um)?gezogen|vivo en|me mudé|j habite|ai déménagé|живу|я переехала?",
    "job": r"work(?:s|ing)? (?:at|as|for)|job (?:as|at)|(?:first day|started) at|promoted to",
    "level": r"level(?:l?ed up to)? \d+",
    "money": r"(?:funds?|treasury|purse|coffers) .*\d+",
    "partner": r"(?:is|am|m|got) (?:single|married|engaged|divorced)|broke up|started seeing",
    "pay": r"(?:salary|earns?|a raise|pay rise) .*\d+",
    "ruler": r"rules|(?:is|as|new|elected|crowned)(?: the)? (?:mayor|king|queen|baron|leader)",
    "weight": r"(?:weigh\w*|down to|up to) \d+ ?(?:kg|lbs)",
}


def _by_cue(sides: int) -> dict[tuple[str, ...], str]:
    lists = {topic: ",".join(words.split("|")[:sides]) for topic, words in _WORDS.items()}
    return {
        tuple(cue.split()): topic
        for topic, cues in lists.items()
        for cue in filter(None, cues.split(","))
    }


_ASKING, _MENTIONING = _by_cue(1), _by_cue(2)
_OPENING_WORDS = frozenset(cue[0] for cue in _MENTIONING)


def asked_topics(tokens: list[str]) -> frozenset[str]:
    return _topics_in(tokens, _ASKING)


def mentioned_topics(tokens: list[str]) -> frozenset[str]:
    return _topics_in(tokens, _MENTIONING)


def answered_topics(tokens: list[str]) -> frozenset[str]:
    said = " ".join(tokens)
    return frozenset(name for name, rule in _ANSWERS.items() if re.search(rf"\b(?:{rule})\b", said))


def topic_term(topic: str) -> str:
    """The term of a row that mentions this topic."""
    return f"#{topic}"


def _topics_in(tokens: list[str], by_cue: dict[tuple[str, ...], str]) -> frozenset[str]:
    pairs = (pair for pair in pairwise([*tokens, ""]) if pair[0] in _OPENING_WORDS)
    return frozenset(filter(None, (by_cue.get(pair) or by_cue.get(pair[:1]) for pair in pairs)))
