"""Picks the person's lasting statements out of a message, by rules. They read English."""

from typing import NamedTuple

from wamp_py.learning.clauses import clauses
from wamp_py.learning.own_words import holds_secret, own_sentences
from wamp_py.learning.patterns import phrases

MAX_WORDS = 30

_ADVERBS = phrases(
    r""" (?:really|also|just|still|currently|actually|recently|finally|now|already|mostly|mainly
        |absolutely|originally|severely|very|quite|pretty|kind of|a bit|totally|generally)\b"""
)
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

RELATIVES = r"""wife|husband|partner|spouse|(?:girl|boy)friend|fianc[ée]+|sons?|daughters?|kids?
    |twins|child(?:ren)?|baby|toddler|newborn|mother|father|mum|mom|dad|parents|brothers?|sisters?
    |siblings|grand\w+|niece|nephew|aunt|uncle|dogs?|cats?|puppy|kitten|rabbits?|parrot|horse"""
DIETS = r"vegetarian|vegan|pesc[ae]tarian"
JOBS = r"""(?:engin|programm|develop|design|manag|lawy|teach|driv|writ|research|plumb|farm)e+r
    |\w+(?:olog|ap|ac|ent|nal|aly)i?st|\w+(?:ic|ar)ian(?<!tarian)|nurse|doctor|chef|student|professor
    |pilot|editor|carpenter|accountant|consultant|architect|paramedic|midwife|vet|barista|dev"""
_I = r"(?:i|we|my (?:\w+ ){1,2}and i)"
_I_AM = rf"{_I} (?:am|are|have been)"

# Of the moment, about the conversation itself, or not to be understood without it.
_PASSING = phrases(
    rf"""\b(?:(?:this|these|those)(?! (?:days|week|month|year|spring|summer|autumn|fall|winter))
        |that|(?-i:it)|them|you|your|above|below|attached|today|tonight|tomorrow|at the moment
        |the (?:first|second|third|last|other|same|previous)|errors?|bugs?|exception|questions?
        |in \w+ (?:minutes|hours)|maybe|might|probably|perhaps|someday|lately|thinks)\b
      |^{_I} (?:(?:do|did|am|have) not )?(?:need|want(?:ed)?|think|thought|guess|meant?|see|sure
        |know(?! (?-i:[A-Z]))|understand|wonder|hope|wish|(?:dis)?agree|feel|felt|tried|try|asked
        |said|told|forgot|found|noticed|heard|saw|ran|get(?! [a-z]+s\b)|keep \w+ing|believe|did
        |got(?! (?:married|divorced|engaged|promoted|laid|diagnosed|.*\b(?:job|{RELATIVES})))
        |appreciate|would|will|could|should|must|may|have to|have no (?:idea|clue)|was \w+ing)\b
      |^{_I_AM} (?:not )?(?:trying(?! to (?:lose|quit|learn|save|cut))|looking|wondering|going
        |getting(?! married)|thinking|asking|having|feeling|seeing|hoping|considering|struggling
        |sorry|sure|back|done|ready|curious|confused|lost|stuck|tired|bored|hungry|happy|glad|fine
        |good|ok|okay|here|given|about to|unsure|unable)\b
      |^i am not an? (?!{DIETS}|fan|big fan|morning|native)
      |^my (?:bad|mistake|apologies|point|guess|code|output|answer|problem|issue)\b"""
)
_LASTING = {
    "health": rf"""(?:{_I_AM}|i was) (?:\w+ )?(?:allergic|intolerant|diabetic|asthmatic|c[oe]+liac
            |pregnant|diagnosed|autistic|dyslexic|deaf|blind|colou?r-?blind)\b
        |i (?:suffer from|(?:stopped|quit|gave up) (?:smoking|drinking)|do not smoke)\b
        |i have .*\b(?:allerg(?:y|ies)|intolerance|diabetes|asthma|adhd|disease|disorder|syndrome
            |chronic|arthritis|blood pressure|cholesterol)\b""",
    "food": rf"""{_I_AM} (?:not |no longer )?(?:an? )?(?:{DIETS}|teetotal|\w+[ -]free)\b
        |{_I} (?:went|became|turned) (?:{DIETS})
        |{_I} (?:do not|cannot|never|no longer|only) (?:eat|drink)\b
        |{_I} (?:keep|eat) (?:kosher|halal)
        |{_I} .* diet\b""",
    "home": rf"""{_I} (?:have |used to |no longer )?lived? (?:in|on|at|near|with|outside|alone)\b
        |{_I} (?:grew up|rent) \w
        |{_I} (?:have )?(?:moved|relocated) (?:back |from .+ )?to (?!the next|.*\d\.\d)
        |{_I_AM} (?:based|living|moving to|from|in (?-i:[A-Z][a-z]+)$)""",
    "work": rf"""i (?:have |used to |no longer )?work(?:ed)?
            [ ](?:as|at|for|in(?! the)|remotely|from|nights|part|full)\b
        |i (?:teach|study|retired|graduated|(?:got|was) (?:promoted|laid off))\b
        |i (?:quit|left|lost|started|got|have) (?:my|a|a new|the) (?:job|degree|phd)\b
        |{_I_AM} (?:studying|retired|self-employed|unemployed|working (?:as|at|for)|majoring)\b
        |{_I_AM} an? (?:[\w-]+ ){{0,3}}(?:{JOBS})\b
        |my (?:job|profession|employer|major) is\b""",
    "family": rf"""{_I} (?:have|had|adopted) (?:[\w-]+ ){{0,4}}(?:{RELATIVES}|family)\b
        |{_I} (?:am|are|got|have been|am getting) (?:married|engaged|divorced|widowed|a family)\b
        |(?:my|our) (?:[\w-]+ ){{0,3}}(?:{RELATIVES})(?:'s (?:name|birthday))?,? (?:\w+,? )?
            (?:(?:is|are) (?:called|named|allergic|an? |\d|(?-i:[A-Z])|{DIETS})
            |lives?|works|turns)""",
    "basics": r"""my (?:name|birthday|pronouns|(?:native|first) language|time ?zone) (?:is|are)\b
        |i (?:was born|speak|like to be called|go by)\b
        |i (?:am|turned) (?:\d\d(?: years old\b|$|,| and)|(?:left|right)[ -]handed)
        |i am (?-i:[A-Z][a-z]+)(?:$|,)""",
    "preferences": r"my favou?rite .+ (?:is|are)\b|i prefer (?!the\b|option|to not)",
}
_LASTING_PATTERNS = {topic: phrases(pattern) for topic, pattern in _LASTING.items()}


class Statement(NamedTuple):
    text: str
    topic: str | None
    """None where the rules cannot tell whether it lasts. The sentence model then decides."""


def statements(message: str) -> list[Statement]:
    found = []
    for sentence in own_sentences(message):
        if holds_secret(sentence):
            continue
        for clause in clauses(sentence):
            plain = spelt_out(clause)
            if 3 <= len(plain.split()) <= MAX_WORDS and not _is_passing(clause, plain):
                found.append(Statement(clause, _topic(plain)))
    return found


def spelt_out(clause: str) -> str:
    """Without contractions and adverbs, so that one pattern serves for each way of saying it."""
    for short, long in _CONTRACTIONS.items():
        clause = clause.replace(short, long)
    return _ADVERBS.sub("", clause)


def _is_passing(clause: str, plain: str) -> bool:
    return bool(_PASSING.search(plain)) or "right now" in clause


def _topic(plain: str) -> str | None:
    return next((topic for topic, rule in _LASTING_PATTERNS.items() if rule.match(plain)), None)
