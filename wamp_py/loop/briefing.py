"""The context for a session that has no prompt yet."""

from collections.abc import Sequence

from wamp_py.errors import InvalidInput
from wamp_py.loop.context import LATEST, PINNED, PROFILE, choose
from wamp_py.loop.fitting import Section
from wamp_py.memory.call import Call
from wamp_py.memory.core import MemoryCore
from wamp_py.memory.values.entry import Entry

FEWEST_TOKENS = 100
CUT = "There is more: use recall_lore or list_lore."
EMPTY = "The person's memory holds nothing of this kind yet."
WHOLE_PROFILE = PROFILE._replace(most=200)
SECTIONS = (PINNED, WHOLE_PROFILE, LATEST)


async def briefing(
    memory: MemoryCore,
    call: Call,
    tokens: int,
    sections: Sequence[Section] = SECTIONS,
    spaces: Sequence[str] = (),
    wishes: Sequence[Entry] = (),
) -> str:
    if tokens < FEWEST_TOKENS:
        raise InvalidInput(f"A briefing needs at least {FEWEST_TOKENS} tokens.")
    context, _ = await choose(
        memory, call, "", tokens, sections, spaces=spaces, if_cut=CUT, wishes=wishes
    )
    if context.text:
        return context.text
    return CUT if any(await memory.listing.counts(call, *(s.where for s in sections))) else EMPTY
