"""Picks the person's lasting statements out of a message, by rules. They read English."""

from typing import NamedTuple

from wamp_py.language.patterns import phrases
from wamp_py.learning.clauses import clauses, with_apostrophes, without_conditions
from wamp_py.learning.implied import presupposed, standing_wish, with_subjects
from wamp_py.learning.own_words import holds_secret, own_sentences
from wamp_py.learning.vocabulary import (
    ADVERBS,
    AFFECTED,
    CONDITIONS,
    DIETS,
    JOBS,
    NOT_PLACES,
    PAST,
    RELATIVES,
)

MAX_WORDS = 30

_ADVERBS = phrases(rf" (?:{ADVERBS})\b")
_CONTRACTIONS = {
    "'m": " am",
    "'re": " are",
    "'ve got": " have",
    "'ve": " have",
    "'d": " would",
    "'ll": " will",
    "can't": "cannot",
    "n't": " not",
    " dont ": " do not ",
    " cant ": " cannot ",
}

_I = r"(?:i|we|my (?:\w+ ){1,2}and i)"
_I_AM = rf"{_I} (?:am|are|have been)"

# Of the moment, about the conversation itself, or not to be understood without it.
_PASSING = phrases(
    rf"""\b(?:(?:this|these|those)(?! (?:days|week|month|year|spring|summer|autumn|fall|winter))
        |that|(?-i:it)|(?<!/)them|you|your|above|below|attached|today|tonight|tomorrow
        |(?<!employed )at the moment
        |the (?:first|second|third|last|other|same|previous)|errors?|bugs?|exception|questions?
        |in \w+ (?:minutes|hours)|maybe|might|probably|perhaps|someday|lately|thinks)\b
      |^{_I} (?:(?:do|did|am|have) not )?(?:need|want(?:ed)?|think|thought|guess|meant?|see|sure
        |know(?! (?-i:[A-Z]))|understand|wonder|hope|wish|(?:dis)?agree|feel|felt|tried|try|asked
        |said|told|forgot|found|noticed|heard|saw|ran|keep \w+ing|believe|did
        |got(?! (?:married|divorced|engaged|promoted|laid|hired|diagnosed|an?\b
            |.*\b(?:job|{RELATIVES})))
        |appreciate|wanna|can(?! (?:speak|read|only))|all|even|last
        |would|will|could|should|must|may|have to|have no (?:idea|clue)|was \w+ing)\b
      |^{_I_AM} (?:not )?(?:trying(?! to (?:lose|quit|learn|save|cut))|looking|wondering|going
        |getting(?! married)|thinking|asking|having|feeling|seeing|hoping|considering|struggling
        |sorry|sure|back|done|ready|curious|confused|lost|stuck|tired|bored|hungry|happy|glad|fine
        |good|ok|okay|here|given|about to|writing to|unsure|unable|out of|gonna)\b
      |^i am not an? (?!{DIETS}|fan|big fan|morning|native)
      |^i am (?:new|(?!retiring|expecting|\w+(?:feed|lanc))\w+ing)$
      |^my (?:friend|co-?worker|colleague)s? (?:is|are|ha)
      |^my (?:bad|mistake|apologies|point|guess|code|output|answer|problem|issue)\b"""
)
# Of anyone or anything else, only a state or a habit lasts: not what they did, want or are doing.
_OF_ANOTHER = phrases(r"(?:my|our) (?!(?:\w+ ){1,2}and i\b)")
_STATE_OR_HABIT = phrases(
    r"""(?:my|our) (?:(?!s?he |they |sa[iy])\S+ ){1,4}?
        (?:(?:is|are)\b(?! (?:not )?(?:\w+ing|gonna)\b)|ha(?:s|ve)\b
        |(?:live|work|love|hate|like|play|teach|use|run|turn|speak|eat|make)s?\b
        |studies|goes|turned|died|passed away|(?:cannot|does not) (?:eat|drive))
      |my name's"""
)
# An event lasts only if it changed how things stand, or is still told years later.
_EVENT = phrases(rf"{_I} (?:{PAST})\b")
_DAY = phrases(r"\b(?:on|next) (?:mon|tues|wednes|thurs|fri|satur|sun)day\b(?! \w+s\b)")
_LEAVES_A_STATE = phrases(
    rf"""{_I} (?:moved|relocated|retired|married|adopted|bought|sold|started|began|stopped|quit
        |left|joined|switched|became|turned|divorced|graduated|qualified|passed|opened|founded|got
        |lost|grew|lived|worked|studied|served|used to|(?:took|gave|split|broke) up
        |emigrated|settled in|retrained|(?:am|are) starting a new job
        |(?:accepted|took|landed) .*(?:job|offer|position)
        |went (?!to|on|for|\w+ing)|had (?:\w+ ){{0,3}}(?:{RELATIVES}|surgery))
      |.*\b(?:years?|(?:19|20)\d\d)\b"""
)
_LASTING = {
    "health": rf"""(?:{_I_AM}|i was|i got) (?:\w+ )?(?:{AFFECTED})\b
        |i (?:suffer from|(?:stopped|quit|gave up) (?:smoking|drinking)|do not smoke)\b
        |my (?:doctor|gp|dentist|therapist) is (?:called |(?-i:[A-Z]))
        |i have .*\b(?:{CONDITIONS}|chronic)\b""",
    "food": rf"""{_I_AM} (?:not |no longer )?(?:an? )?(?:{DIETS}|teetotal|\w+[ -]free)\b
        |{_I} (?:went|became|turned) (?:{DIETS})
        |{_I} (?:do not|cannot|never|no longer|only) (?:eat|drink)\b
        |{_I} (?:keep|eat) (?:kosher|halal)
        |{_I} .* diet\b""",
    "home": rf"""{_I} (?:have |used to |no longer |do not )?lived?
            [ ](?:in|on|at|near|with|outside|alone)\b
        |{_I} (?:grew up|rent|reside|emigrated) \w|{_I} settled in (?-i:[A-Z])
        |{_I} (?:have )?(?:moved|relocated) (?:back |from .+ )?to
            [ ](?!(?:an?|{NOT_PLACES})\b|.*\d\.\d)
        |{_I_AM} (?:based|living|moving to|from|in (?-i:[A-Z][a-z]+)$)""",
    "work": rf"""i (?:have |used to |no longer |do not )?work(?:ed)?
            [ ](?:as|at|for|in(?! the)|remotely|from|nights|part|full)\b
        |i (?:teach|study|retired|retrained|graduated|(?:got|was) (?:promoted|hired|laid off))\b
        |i (?:quit|left|lost|started|got|have) (?:my|a|a new|the) (?:job|degree|phd)\b
        |i (?:left|quit|joined) (?-i:[A-Z])
        |i (?:accepted|took|landed|am starting) (?:an?|the) (?:new )?(?:job|offer|position)\b
        |{_I_AM} (?:studying|retired|self-employed|unemployed|working (?:as|at|for)|majoring)\b
        |(?:{_I_AM}|i became) an? (?:[\w-]+ ){{0,3}}(?:{JOBS}|freelancer?)\b
        |my (?:boss|manager) is (?:called |(?-i:[A-Z]))
        |my (?:job|profession|employer|major) is\b""",
    "family": rf"""{_I} (?:have|had|adopted) (?:[\w-]+ ){{0,4}}(?:{RELATIVES}|family)\b
        |{_I} (?:am|are|got|have been|am getting) (?:married|engaged|divorced|widowed|a family)\b
        |(?:my|our) (?:[\w-]+ ){{0,3}}(?:{RELATIVES})(?:'s (?:name|birthday))?,? (?:\w+,? )?
            (?:(?:is|are) (?:called|named|allergic|an? |\d|(?-i:[A-Z])|{DIETS})
            |lives?|works|turns)
        |(?:my|our) (?:[\w-]+ ){{1,3}}(?:has .*\b(?:{CONDITIONS})|is (?:{AFFECTED}))\b""",
    "basics": r"""my (?:name|birthday|pronouns|(?:native|first|second) language|time ?zone
            |mother tongue)
            (?: is| are|'s)\b
        |i (?:was born|speak|like to be called|go by)\b
        |i (?:am|turned) (?:\d\d(?: years old\b|$|,| and)|(?:left|right)[ -]handed)
        |i am (?-i:[A-Z][a-z]+)(?:$|,)""",
    "interests": rf"{_I_AM} (?:big )?into\b",
    "plans": rf"{_I_AM} (?:training|saving(?: up)?) for\b",
    "preferences": r"my favou?rite .+ (?:is|are)\b|i prefer (?!the\b|option|to not)",
}
_PLAIN_NOUN = phrases(rf"\b(?:{RELATIVES}|{CONDITIONS})$")
_LASTING_PATTERNS = {topic: phrases(pattern) for topic, pattern in _LASTING.items()}


class Statement(NamedTuple):
    text: str
    topic: str | None
    """None where the rules cannot tell whether it lasts. The sentence model then decides."""
    mention: str | None = None
    """The noun, if the person only mentioned it, as in "for my Subaru"."""


def statements(message: str) -> list[Statement]:
    stated, mentioned = [], []
    for written in own_sentences(message):
        if holds_secret(written):
            continue
        sentence = without_conditions(with_apostrophes(written))
        for clause in clauses(with_subjects(sentence)):
            plain = spelt_out(clause)
            if 3 <= len(plain.split()) <= MAX_WORDS and not _is_passing(clause, plain):
                stated.append(Statement(clause, _topic(plain)))
        if wish := standing_wish(sentence):
            stated.append(Statement(wish, "preferences"))
        for noun, text in presupposed(sentence):
            topic = _topic(text) if _PLAIN_NOUN.search(noun) else None
            mentioned.append(Statement(text, topic, noun))
    said = " ".join(each.text for each in stated).casefold()
    news = (each for each in mentioned if str(each.mention).casefold() not in said)
    return list(dict.fromkeys([*stated, *news]))


def spelt_out(clause: str) -> str:
    """Without contractions and adverbs, so that one pattern serves for each way of saying it."""
    for short, long in _CONTRACTIONS.items():
        clause = clause.replace(short, long)
    return _ADVERBS.sub("", clause)


def _is_passing(clause: str, plain: str) -> bool:
    if _OF_ANOTHER.match(plain) and not _STATE_OR_HABIT.match(plain):
        return True
    if (_EVENT.match(plain) or _DAY.search(plain)) and not _LEAVES_A_STATE.match(plain):
        return True
    return bool(_PASSING.search(plain)) or "right now" in clause


def _topic(plain: str) -> str | None:
    return next((topic for topic, rule in _LASTING_PATTERNS.items() if rule.match(plain)), None)
