"""What a scribe with no model leaves to one press: saving the words, or replacing an entry."""

from typing import NamedTuple

from wamp_py.language.patterns import phrases
from wamp_py.language.sentences import sentences
from wamp_py.learning import judging
from wamp_py.learning.matching import digest
from wamp_py.learning.statements import MAX_FACT
from wamp_py.memory.criteria import Criteria
from wamp_py.memory.values.entry import Entry
from wamp_py.scribe.lookup import Lookup
from wamp_py.scribe.turns import Turn, calls_of
from wamp_py.scribe.wishes import wish_in

MOST_OFFERED = 3
RESEMBLES = 0.6  # as a relevance
NOTES = Criteria(turns=False)
TOLD_TO_A_SCRIBE = 0.75
"""In log-odds: what is said to a scribe is more often meant to be kept than what a chat is told."""
# "My last blood test" has none, and is a search.
_MAY_HAVE_A_VERB = phrases(r"\b(?:i|im|we|is|are|was|were|has|have|\w+(?:s|ed|n't) )\b")


class Offer(NamedTuple):
    text: str
    is_saved: bool
    resembles: list[Entry]
    """The entries that the words could replace."""


async def topic_of_fact(text: str, lookup: Lookup) -> str | None:
    """None unless every sentence, as a whole, is a fact about the person."""
    if len(text) > MAX_FACT or not _MAY_HAVE_A_VERB.search(text):
        return None
    model, said = lookup.memory.model, sentences(text)
    is_at_hand = judging.knows(model) and not await model.unavailable()
    found = await judging.facts_in(said, model if is_at_hand else None, TOLD_TO_A_SCRIBE)
    topics = [
        next((fact.topic for fact in facts if digest(fact.text) == digest(sentence)), None)
        for sentence, facts in zip(said, found, strict=True)
    ]
    return topics[0] if topics and all(topics) else None


def has_offer(turn: Turn) -> bool:
    """Whether the person told it something, which has not replaced an entry yet."""
    is_over = turn["state"] == "searched" or (turn["state"] == "done" and "by_rules" in turn)
    return (
        is_over
        and wish_in(turn["question"]).verb in ("tell", "remember")
        and all(each["result"].get("ok") and "earlier" not in each for each in calls_of(turn))
    )


async def offer_after(turn: Turn, lookup: Lookup) -> Offer:
    """It is worked out from the entries as they are now, and never stored."""
    text, memory, call = wish_in(turn["question"]).text, lookup.memory, lookup.call
    (rivals,) = await memory.replacements.rivals_of(call, [text[:MAX_FACT]])
    found = await memory.recall(call, text[:MAX_FACT], MOST_OFFERED + 1, NOTES)
    hits = [hit for hit in found.hits if hit.entry.text != text]
    close = [hit.entry for hit in hits if hit.relevance >= RESEMBLES]
    # "I got a job at Monzo" has little in common with "I work at Acme" but its topic.
    tags = {tag for each in calls_of(turn) for tag in each["arguments"].get("tags", ())}
    on_topic = [hit.entry for hit in hits[:1] if tags and tags <= set(hit.entry.tags)]
    entries = {entry.id: entry for entry in (*rivals, *close, *on_topic) if entry.text != text}
    return Offer(text, turn["state"] == "done", list(entries.values())[:MOST_OFFERED])
