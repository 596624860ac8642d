"""The questions about a person that have one answer at a time, and the ways of answering them."""

import re

from wamp_py.language.patterns import phrases
from wamp_py.learning.vocabulary import DIETS, JOBS, NOT_PLACES

_WE = r"(?:i|we)(?: have| am| are)?(?: been)?"
_PLACE = rf"(?!(?:an?|my|our|{NOT_PLACES})\b)(.+)"
_FIRM = r"(?!(?:an?|my|our|night|home|weekends?|the (?:gym|club|weekend))\b)(.+)"
_DWELLING = r"an? (?:\w+ ){0,2}(?:flat|house|apartment|place) in"
_A_JOB = rf"an? ((?:[\w-]+ ){{0,2}}(?:{JOBS}))\b"
_GETS_A_JOB = r"""(?:(?:got|took|landed|accepted|found|start(?:ed|ing)|switched to) (?:an?|the|my)
    [ ](?:new )?(?:job|role|position|offer)|(?:got |was )?hired)"""
_RULES = [
    (name, phrases(pattern))
    for name, pattern in (
        ("home", rf"{_WE} (?:live|living|based|reside|settled) in {_PLACE}"),
        ("home", rf"(?:i|we) have lived in {_PLACE}"),
        ("home", rf"{_WE} (?:moved|relocated|emigrated) (?:back |house |from .+ )?to {_PLACE}"),
        ("home", rf"{_WE} moved (?:in)?to {_DWELLING} (.+)"),
        ("home", r"(?:i|we) call (.+) home$"),
        ("home", rf"(?:my|our) (?:new )?home is (?:in )?{_PLACE}"),
        ("employer", rf"{_WE} (?:work(?:ing)? (?:at|for)|joined|start(?:ed|ing) at) {_FIRM}"),
        ("employer", rf"{_WE} work(?:ing)? (?:at|for) an? (.+)"),
        ("employer", rf"{_WE} (?:work as|{_GETS_A_JOB}) (?:.* )?at {_FIRM}"),
        ("employer", rf"i am an? (?!volunteer|regular|member|beginner|natural).* at {_FIRM}"),
        ("employer", rf"{_WE} {_GETS_A_JOB} (?:by|from|with) (.+)"),
        (
            "employer",
            r"i (?:am |got |was |have (?:been )?)?(unemployed|retired|laid off|lost my job)\b",
        ),
        ("job", rf"{_WE} (?:(?:started )?work(?:ing)?|started|retrained|{_GETS_A_JOB}) as (.+)"),
        ("job", r"(?:i (?:got|was|have been) promoted to|my (?:new )?(?:job|role) is) (.+)"),
        ("job", rf"i (?:am|have been|became) {_A_JOB}"),
        ("job", r"i (?:am |have )?(unemployed|retired)\b"),
        ("age", r"i (?:am|turned) (\d\d)(?: years old|$)"),
        ("diet", rf"i (?:am|have been|went|became) (?:an? )?({DIETS})"),
        ("diet", r"i (?:eat|(?:am |have )?(?:started )?eating) (meat)\b"),
        ("car", r"i drive an? (.+)"),
        (
            "partner",
            r"i (?:am|got) ((?:single|engaged|married|separated|divorced|widowed)\b(?: to \w+)?)",
        ),
    )
]
# "I'm in Leeds" may be a visit, but "I'm in Leeds these days" is not.
_NOWADAYS = [
    ("home", re.compile(r"(?i:i'm|i am|we're|we are) in ([A-Z].*) (?:now|these days)$")),
    ("employer", re.compile(r"(?i:i'm|i am) (?:at|with) ([A-Z].*) (?:now|these days)$")),
]
_ATTRIBUTE = phrases(
    r"""(?:my|our) (?:new )?(favou?rite [\w ]+?|(?:\w+'s )?(?:name|birthday|address|job|email
        |phone(?: number)?|time ?zone|manager|boss|doctor|dentist|employer|editor|car|laptop))
        \ is (?:called |named )?(.+)"""
)
_DETAIL = re.compile(r" (?:at|for|in|on|with|since|last|from|and|\w+ \w+ ago)\b.*")


def answers_in(written: str, plain: str) -> dict[str, str]:
    """By question. `plain` is the sentence in small letters, with no contractions or adverbs."""
    found = {name: match[1] for name, rule in _NOWADAYS if (match := rule.match(written))}
    found |= {name: match[1] for name, rule in _RULES if (match := rule.match(plain))}
    if attribute := _ATTRIBUTE.match(plain):
        found.setdefault(attribute[1].replace("favourite", "favorite"), attribute[2])
    return {name: _DETAIL.sub("", answer) for name, answer in found.items()}
