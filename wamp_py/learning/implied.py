"""Spells out what a sentence says about the person without an "I"."""

import re
from collections.abc import Iterator

from wamp_py.language.english import STOP_WORDS
from wamp_py.language.patterns import phrases
from wamp_py.learning.clauses import LEAD_IN, cut, tidy
from wamp_py.learning.vocabulary import (
    ADVERBS,
    AFFECTED,
    CONDITIONS,
    DETERMINERS,
    DIETS,
    JOBS,
    PAST,
    PREPOSITIONS,
    RELATIVES,
)

_AS_A_PERSON = r"""an? (?!result|rule|matter|side|first|next|follow|test|table|list|reminder|bonus
    |start|joke|last|final|quick|general)[^,]+,.*\b(?:i|my|me)\b"""
_NOT_A_PERSON = r"""(?:[\w' -]* )?
    (?:i|i'm|me|is|it|in|on|out|over|up|from|right|new|help|wrong|same|\w+thing
    |stop|start|look|click|come|stuck|error) """
_KIND_OF_PERSON = rf"""(?:an? (?:[\w-]+ ){{0,2}}(?:{JOBS}|parent|m[ou]m|dad)
    |(?:\w+ )?(?:{DIETS}|{AFFECTED}))"""
_NEXT_CLAUSE = r",? (?=(?:i|we|my|is it|what|how|can|should)\b)"
_TURNS_OF_PHRASE = [
    (phrases(pattern), words)
    for pattern, words in (
        (r"^as (?:someone|a person) (?:who is|who's) ", "I'm "),
        (rf"^as (?:someone|a person) with ([\w -]+?){_NEXT_CLAUSE}", r"I have \1, "),
        (r"^as (?:someone|a person) who (?:has|(\w+)s) ", lambda it: f"I {it[1] or 'have'} "),
        (rf"^(?:speaking )?(?:as|being) (?={_AS_A_PERSON})", "I'm "),
        (r"^(?:(?:speaking )?as(?= an? )|being) ([\w -]+?),? (?=i\b)", r"I'm \1, "),
        (rf"^being ({_KIND_OF_PERSON}) (?:makes|means|keeps|leaves|has)\b", r"I'm \1; "),
        (r"^working as (an? [\w -]+?)(?:,| means)? (?=i\b)", r"I work as \1, "),
        (
            r"""^(?:since|after) (?:moving|relocating|(?:my|our|the) move) to ([\w -]+?),?
                [ ](?=(?:i|we)\b)""",
            r"I moved to \1, ",
        ),
        (
            r"^(m[ou]m|dad|mother|father)( of \w+)(?: here)?,",
            lambda it: f"I'm a {it[1].lower()}{it[2]},",
        ),
        (rf"^({_KIND_OF_PERSON}) here(?=[.,!:]|$)", lambda it: f"I'm {_uncapitalised(it[1])}"),
        (rf"^(?!{_NOT_A_PERSON})([\w -]{{3,30}}) here(?=[.,!:]|$)", r"I'm \1"),
        (
            r"(?<!'m)(?<!'re)(?<!live) here in (?!the |my |this )(\w+(?: (?-i:[A-Z])\w+)?)",
            r"; I'm in \1;",
        ),
        (r"^(?:please |you can |just )?call me ", "I like to be called "),
        (
            r"""^(?!(?:what|which|who)\b)([\w -]{3,30}) (is|has been)
                [ ](my (?:(?:main|favou?rite) \w+|(?:first|second|native) language
                |mother tongue))""",
            r"\3 \2 \1,",
        ),
        (rf"\b(my (?:\w+ )?(?:{RELATIVES})(?: (?-i:[A-Z])\w+)?),? who ([^,]+),", r"; \1 \2;"),
        (r"^the (?:company|firm) (?:that )?i work (for|at)(?:,| is) ([^,]+)", r"I work \1 \2;"),
    )
]

_BREAK = phrases(r"([,;] | - | (?:and|but|so) )")
_LEADING = phrases(rf"(?:(?:{LEAD_IN})\b[ ,]*)*")
_OTHER_SUBJECT = phrases(r"\b(?:s?he|they|it|you|who)\b|^(?:my|our|the|his|her) (?!.* i\b)")
_STATE = r"(?:live|work|study|speak|teach|own|have|eat|drink|smoke|drive|like)\b"
_TRAIT = rf"""(?:not |no longer )?(?:\w+ )?(?:{DIETS}|{AFFECTED}|(?:left|right)[ -]handed|retired
    |married|divorced|self[ -]employed)(?: anymore| now)?$"""
# The subject that each opening lacks. None of these can be read as a command.
_LACKING = [
    (phrases(rf"(?:(?:{ADVERBS}) )*(?:{pattern})"), subject)
    for pattern, subject in (
        (r"(?:been|always (?:been|had|\w+ed)|never (?:been|had)) ", "I've "),
        (
            r"""(?:allergic to|(?:big )?into|based in|new to
                |(?:afraid|scared|terrified) of|studying|learning|living (?:in|with)
                |working (?:as|at)|(?:training|saving) for)""",
            "I'm ",
        ),
        (r"born (?:in|and)\b", "I was "),
        (
            rf"""(?:{PAST}) (?:{DETERMINERS}|{PREPOSITIONS}|last|back|\w+ing|\w+ed|laid)\b
              |have (?:lived|worked) |can't \w|(?:don't|never|no longer) {_STATE}
              |(?:live|work) (?:in|at|as|for|from|near)\b|(?:own|have) (?:an?|two|three)\b
              |(?:usually|always|mostly|already|still) (?:{_STATE}|play|use|train)
              |(?:love|hate|prefer) (?!it|th)""",
            "I ",
        ),
        (r"favou?rite [\w ]+ (?:is|are) ", "My "),
    )
]
_OPENS_WITH_TRAIT = phrases(_TRAIT)
_GOES_ON_DOING = phrases(rf"(?:now )?(?!have|like){_STATE}")
_RELATIVE = phrases(rf"\bmy (?:[\w-]+ )?(?:{RELATIVES})\b")
_PRONOUN = phrases(r"(?:s?he)(?:('s)| )")

_POSSESSIVE = phrases(
    r"\b(?:my|our|the(?= (?:twins|grandkids)\b)) (?=((?:[\w-]+\b(?!'t) ?){1,4})(\([\w ,]{1,20}\))?)"
)
_KNOWN_NOUN = phrases(rf"(?:[\w-]+ ){{0,3}}?(?:{RELATIVES}|{CONDITIONS})\b")
_NAMED_RELATIVE = phrases(rf"(?:[\w-]+ ){{0,2}}(?:{RELATIVES}) (?-i:([A-Z][a-z]+))\b")
_COMPOUND = phrases(r"(?:child|baby|partner) (?!\w+[^s]s\b|\w+ed\b)(?-i:[a-z])")  # "child process"
_UNCOUNTED = phrases(rf"(?:\b(?:{CONDITIONS})|[^siu]s|children)$")
_VERB = phrases(rf"(?:{PAST}|\w+(?:ing|[^siu]s|ly)|keep|look|please|pls|since)$")
_EVERYONE_HAS = phrases(
    r"\b(?:mother|father|mum|mom|dad|parents|grand(?:[mpf]|d?ad)\w*|\w+est|pressure|cholesterol)$"
)
_FOR_GOOD = r"(?:from now on|going forward|in future)"
_STANDING_WISH = phrases(
    rf"""(?:{_FOR_GOOD},? |(?=(?:please )?(?:always|never) |.* {_FOR_GOOD}\W*$))
        (?:please )?(?:(?P<when>always|never) )?(?P<verb>answer|reply|respond|give me|use)
        [ ](?P<rest>(?!.*\b(?:as|like|character)\b)\w.*?)(?: {_FOR_GOOD}\W*)?$"""
)


def with_subjects(sentence: str) -> str:
    """With the subjects that were left out, and with "she" or "he" as the relative just named."""
    for pattern, words in _TURNS_OF_PHRASE:
        sentence = pattern.sub(words, sentence)
    parts, is_about_me, relative = _BREAK.split(sentence), True, None
    for at in range(0, len(parts), 2):
        lead_in = _LEADING.match(parts[at])
        part = parts[at][lead_in.end() if lead_in else 0 :]
        joint = parts[at - 1].strip() if at else ""
        if relative and (pronoun := _PRONOUN.match(part)):
            parts[at] = f"{relative} {'is' if pronoun[1] else ''}{part[pronoun.end() :]}"
        elif at == 0 and len(parts) > 2 and " " in parts[2] and _OPENS_WITH_TRAIT.match(part):
            parts[at] = f"I'm {_uncapitalised(part)}"
        elif is_about_me and (subject := _lacking(part, joint)):
            parts[at] = subject + _uncapitalised(part)
        if re.match(r"(?i)(?:i|we)\b", part):
            is_about_me = True
        elif _OTHER_SUBJECT.search(part):
            is_about_me = False
        relative = named[0] if (named := _RELATIVE.search(part)) else relative
    return "".join(parts)


def presupposed(sentence: str) -> Iterator[tuple[str, str]]:
    """What its phrases take for granted: "my Subaru" gives "Subaru" and "I have a Subaru"."""
    for found in _POSSESSIVE.finditer(sentence):
        thing = _noun_phrase(found[1])
        if thing and not _EVERYONE_HAS.search(thing):
            article = "" if _UNCOUNTED.search(thing) else "an " if thing[0] in "aeio" else "a "
            aside = f" {found[2]}" if found[2] and thing == found[1].strip() else ""
            if named := _NAMED_RELATIVE.match(found[1]):
                aside = f" called {named[1]}"
            yield thing, f"I have {article}{thing}{aside}"


def standing_wish(sentence: str) -> str | None:
    """How the person wants to be answered for good, as in "always reply in Welsh"."""
    found = _STANDING_WISH.match(sentence)
    if not found or sentence.endswith("?"):
        return None
    how = f"{found['when'] or 'always'} {found['verb']}".lower()
    return tidy(f"I want assistants to {how} {cut(found['rest'])}")


def _lacking(part: str, joint: str) -> str | None:
    if joint in ("and", "but") and _GOES_ON_DOING.match(part):
        return "I "
    return next((subject for opening, subject in _LACKING if opening.match(part)), None)


def _noun_phrase(words: str) -> str:
    kept: list[str] = []
    for word in words.split():
        if word.casefold() in STOP_WORDS:
            break
        kept.append(word)
    if _COMPOUND.match(" ".join(kept)):
        return ""
    if known := _KNOWN_NOUN.match(" ".join(kept)):
        return known[0]
    verbs = (at for at, word in enumerate(kept) if at and word.islower() and _VERB.match(word))
    return " ".join(kept[: next(verbs, 3)])


def _uncapitalised(text: str) -> str:
    return text[:1].lower() + text[1:]
