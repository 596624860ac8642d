"""Finds the lines of a long query, such as a traceback, that are worth asking by themselves."""

import numpy as np

from wamp_py.language.sentences import sentences
from wamp_py.language.words import terms
from wamp_py.ranking.arrays import Mask
from wamp_py.ranking.keywords import rarity
from wamp_py.ranking.lexicon import Lexicon

LONG_QUERY = 300  # characters
ENDS = 1000  # of a longer query, this much of each end stands for the whole
MOST_SEARCHED = 400  # lines, half of them from each end
MOST_PARTS = 2
# What one entry must hold of a line: this many of its words, and this share of their weight.
FEWEST_WORDS, LEAST_SHARE = 3, 0.4


def is_long(query: str) -> bool:
    return len(query) > LONG_QUERY or "\n" in query.strip()


def shortened(query: str) -> str:
    return query if len(query) <= 2 * ENDS else f"{query[:ENDS]}\n{query[-ENDS:]}"


def telling_parts(lexicon: Lexicon, live: Mask, query: str) -> list[str]:
    """Its last question, and the parts of which a single entry holds the most."""
    parts = list(dict.fromkeys(part[:LONG_QUERY] for part in sentences(query)))
    if len(parts) > MOST_SEARCHED:
        del parts[MOST_SEARCHED // 2 : -MOST_SEARCHED // 2]
    total, weights = int(np.count_nonzero(live)), {}
    for part in parts:
        held = [lexicon.postings.find(term)[0] for term in set(terms(part))]
        if sum(len(rows) > 0 for rows in held) < FEWEST_WORDS:
            continue
        rarities = [rarity(len(rows), total) for rows in held]
        rows, places = np.unique(np.concatenate(held), return_inverse=True)
        by_row = np.bincount(places, np.repeat(rarities, list(map(len, held))))
        by_row *= live[rows] & (np.bincount(places) >= FEWEST_WORDS)
        if (share := by_row.max() / sum(rarities)) >= LEAST_SHARE:
            weights[part] = share * by_row.max()
    telling = sorted(weights, key=weights.__getitem__, reverse=True)[:MOST_PARTS]
    questions = [part for part in parts if part.endswith("?") and len(part.split()) >= FEWEST_WORDS]
    return list(dict.fromkeys(telling + questions[-1:]))
