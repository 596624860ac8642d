"""Decides how much of a conversation the model may be shown now.

It is worked out anew for each request, from the memory as it stands. So it holds whoever forgot
or moved an entry, in whichever tab, and an entry that is restored may be sent again.
"""

from collections.abc import Collection

from wamp_py.errors import NotAvailable
from wamp_py.scribe import redaction
from wamp_py.scribe.lookup import Lookup
from wamp_py.scribe.turns import Call, Turn, calls_of, entries_of, refuse


async def disclosable(turns: list[Turn], lookup: Lookup, tools: Collection[str]) -> list[Turn]:
    """A copy without what the model could not get from these `tools` at present."""
    entries = entries_of(turns)
    ids = {entry["id"] for entry in entries}
    refusal = await lookup.refusal("read")
    texts = {} if refusal else await lookup.texts(ids)
    present = (entry for entry in entries if entry["id"] in texts)
    reworded = {
        entry["text"] for entry in present if not _is_part(entry["text"], texts[entry["id"]])
    }
    *earlier, current = redaction.withhold(turns, redaction.Gone(ids - texts.keys(), reworded))

    informed = {turn["id"] for turn in turns if refusal and turn.get("context")}

    def barred(turn: Turn) -> list[Call]:
        succeeded = (call for call in calls_of(turn) if call.get("result", {}).get("ok"))
        return [call for call in succeeded if refusal or call["name"] not in tools]

    for call in barred(current):
        refuse(call, refusal or NotAvailable("That tool has been switched off."))
    return [*(turn for turn in earlier if not barred(turn) and turn["id"] not in informed), current]


def _is_part(shown: str, whole: str) -> bool:
    return shown.strip("…") in whole
