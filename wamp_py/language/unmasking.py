"""Puts secrets back into a text that was rewritten by someone who saw them masked."""

import re
from collections import defaultdict

from wamp_py.errors import InvalidInput
from wamp_py.language.secrets import MASK, find_secrets

ANY_MASK = re.compile(re.escape(MASK), re.IGNORECASE)  # as a model may copy it
LEAD_WORDS = 4


def unmasked(rewritten: str, original: str) -> str:
    """Raises InvalidInput if a mask cannot be traced, or if its secret would then be shown."""
    gaps = ANY_MASK.split(rewritten)
    text, placed = gaps[0], []
    for secret, gap in zip(_traced(gaps[:-1], original), gaps[1:], strict=True):
        placed += [(len(text), len(text) + len(secret))] if secret != MASK else []
        text += secret + gap
    hidden = bytearray(len(text))
    for start, end in find_secrets(text):
        hidden[start:end] = b"\1" * (end - start)
    if not all(all(hidden[start:end]) for start, end in placed):
        raise _refusal("in these words it would no longer be masked")
    return text


def _traced(leads: list[str], original: str) -> list[str]:
    """For each mask, the secret that stood after the same words. A lone secret needs none."""
    after: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
    read_to = 0
    for start, end in [*find_secrets(original), (len(original), len(original))]:
        *before_masks, lead = original[read_to:start].split(MASK)  # it may hold masks of its own
        for each in before_masks:
            after[_last_words(each)].append(MASK)
        if end > start:
            after[_last_words(lead)].append(original[start:end])
        read_to = end
    secrets = [secret for some in after.values() for secret in some]
    if len(leads) == 1 and len(set(secrets)) == 1:
        return secrets[:1]
    places: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
    for place, lead in enumerate(leads):
        places[_last_words(lead)].append(place)
    if any(len(some) != len(after[words]) for words, some in places.items()):
        raise _refusal("it is not clear which one is meant")
    return [after[_last_words(lead)].pop(0) for lead in leads]


def _last_words(lead: str) -> tuple[str, ...]:
    return tuple(lead.rpartition("\n")[2].casefold().split()[-LEAD_WORDS:])


def _refusal(reason: str) -> InvalidInput:
    return InvalidInput(
        f"Nothing was changed: {MASK} stands for a secret, and {reason}. Keep the words in front "
        f"of each {MASK} as they are, or use `append`."
    )
