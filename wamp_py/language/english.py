"""English words that a stemmer cannot deal with."""

from collections.abc import Iterable
from itertools import pairwise


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


RELATIVES = word_set(
    """
    wife husband partner girlfriend boyfriend son daughter mother father mum mom dad brother sister
    niece nephew aunt uncle cousin grandmother grandfather friend colleague neighbour neighbor
    """
)

STOP_WORDS = word_set(
    """
    a about above after again all also am an and any are as at be because been before being below
    between both but by can could d did do does doing down during each few for from further had has
    have having he her here hers herself him himself his how i if in into is it its itself just ll m
    me more most my myself no nor not now of off on once only or other our ours ourselves out over
    own re s same she should so some such t than that the their theirs them themselves then there
    these they this those through to too under until up us ve very was we were what when where which
    while who whom whose why will with would you your yours yourself
    """
)


def evident_verbs(words: Iterable[str]) -> set[str]:
    """Of words in lower case. "How do we reach it?" is not about Sallow Reach."""
    return {word for before, word in pairwise(words) if before in ("i", "we", "they")}


def _by_form(table: str) -> dict[str, str]:
    groups = (group.split() for group in table.split(","))
    return {form: base for base, *forms in groups for form in forms}


# Forms that are as often another word ("left", "rose", "ground", "bit") are not here.
IRREGULAR_VERBS = _by_form(
    """
    become became, begin began begun, bite bitten, blow blew blown, break broke broken,
    bring brought, build built, burn burnt, buy bought, catch caught, choose chose chosen,
    come came, deal dealt, dig dug, draw drew drawn, dream dreamt, drink drank drunk,
    drive drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought,
    find found, flee fled, fly flew flown, forbid forbade forbidden, forget forgot forgotten,
    forgive forgave forgiven, freeze froze frozen, get got gotten, give gave given,
    go went gone goes, grow grew grown, hang hung, hear heard, hide hid hidden, hold held,
    keep kept, know knew known, lead led, learn learnt, lend lent, lose lost, make made,
    mean meant, meet met, pay paid, rebuild rebuilt, ride rode ridden, run ran, say said,
    see saw seen, seek sought, sell sold, send sent, shake shook shaken, shoot shot, show shown,
    sing sang sung, sink sank sunk, sit sat, slay slew slain, sleep slept, speak spoke spoken,
    spend spent, stand stood, steal stole stolen, strike struck, swear swore sworn, swim swam swum,
    take took taken, teach taught, tear tore torn, tell told, think thought, throw threw thrown,
    understand understood, wake woke woken, wear wore worn, win won, write wrote written
    """
)
IRREGULAR = IRREGULAR_VERBS | _by_form(
    """
    child children, die dead death, foot feet, knife knives, man men, mouse mice, person people,
    thief thieves, tooth teeth, wife wives, wolf wolves, woman women, shelf shelves, elf elves,
    dwarf dwarves, favorite favourite favourites, color colour colours, mother mum mom, father dad
    """
)


def _counted(words: str, start: int = 1, step: int = 1) -> dict[str, int]:
    return {word: start + step * at for at, word in enumerate(words.split())}


CARDINALS = _counted(
    """
    one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen
    """
) | _counted("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
ORDINALS = _counted("first second third fourth fifth sixth seventh eighth ninth tenth")
MONTHS = _counted(
    "january february march april may june july august september october november december"
)
WEEKDAYS = _counted("monday tuesday wednesday thursday friday saturday sunday", 0)
