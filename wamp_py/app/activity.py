"""Who read and wrote lately, for the privacy view. It holds no text, queries included."""

import os
from collections.abc import Sequence
from typing import Any

from wamp_py.app.chores import Chore
from wamp_py.memory.call import Access, Call, Caller
from wamp_py.memory.clock import Clock
from wamp_py.memory.values.entry import Entry
from wamp_py.ports import Vault

# Each save has a key of its own, so that two processes never overwrite each other's rows.
# web/shim/worker/first-answers.js saves one too.
PREFIX = "activity"
KEPT = 200
MOST_GIVEN = 25
SAVE_WITHIN_SECONDS = 2.0

# The site's own code, through `window.wampPy`. Its tool calls obey the agents' switch. The rest
# cannot be refused, since any script of the origin can open the database itself.
SITE = "site"
SITE_TOOL = Caller("tool", SITE)
SITE_CODE = Caller("person", SITE)
NAMES = {SITE_TOOL: "site_tool", SITE_CODE: SITE}


def row(call: Call, access: Access, at: int, *, refused: bool = False) -> dict[str, Any]:
    return {
        "at": at,
        "caller": NAMES.get(call.caller, call.caller.author),
        "client": call.caller.client,
        "origin": call.caller.origin,
        "access": access,
        "action": call.action,
        "space": call.space,
        "refused": refused,
    }


def given(entries: Sequence[Entry]) -> dict[str, Any]:
    """For a row: how many they are, and by space the ids of the first few."""
    ids: dict[str, list[str]] = {}
    for entry in entries[:MOST_GIVEN]:
        ids.setdefault(entry.space, []).append(entry.id)
    return {"given": ids, "total": len(entries)}


class Activity:
    def __init__(self, vault: Vault, clock: Clock) -> None:
        self._clock = clock
        self._vault = vault
        self._unsaved: dict[str, dict[str, Any]] = {}
        self._last: dict[str, dict[str, Any]] = {}  # the rows of the latest save, by request
        self._last_key = ""
        self._replaced: set[str] = set()  # keys of saves whose rows are among the unsaved again
        self.saving = Chore(self.save)

    def note(self, call: Call, access: Access, *, refused: bool = False) -> None:
        """The person's own reading is not worth noting, nor is upkeep."""
        by_site = call.caller in NAMES
        if not call.request or (access == "read" and not (call.caller.is_agent or by_site)):
            return
        # One request may read several times and then write; it counts once, as the last.
        request = call.request.partition("/")[0]
        if access == "write" and self._last.get(request, {}).get("access") == "read":
            # It was saved halfway, as while the model loads, so that save is made anew.
            self._unsaved, self._last = self._last | self._unsaved, {}
            self._replaced.add(self._last_key)
        noted = row(call, access, self._clock(), refused=refused)
        self._unsaved[request] = self._unsaved.get(request, {}) | noted
        self.saving.within(SAVE_WITHIN_SECONDS)

    def give(self, call: Call, entries: Sequence[Entry]) -> None:
        """Note which entries a call's answer holds."""
        request = (call.request or "").partition("/")[0]
        if (
            entries and request not in self._unsaved
        ):  # it may have been saved while the answer was made
            self.note(call, "read")
        if entries and request in self._unsaved:
            self._unsaved[request] |= given(entries)

    async def recent(self) -> list[dict[str, Any]]:
        """The latest first."""
        saves = (await self._saves()).items()
        saved = [row for key, rows in saves if key not in self._replaced for row in rows]
        rows = [*reversed(self._unsaved.values()), *saved]
        return sorted(rows, key=lambda row: -row["at"])[:KEPT]

    async def save(self) -> None:
        if not self._unsaved:
            return
        unsaved, self._unsaved = self._unsaved, {}
        key = f"{PREFIX}:{self._clock():013d}:{os.urandom(4).hex()}"
        self._last_key, self._last, replaced = key, unsaved, self._replaced.copy()
        await self._vault.set(key, [*reversed(unsaved.values())][:KEPT])
        newer = 0
        for key, rows in (await self._saves()).items():
            if newer >= KEPT or key in replaced:
                await self._vault.delete(key)
            else:
                newer += len(rows)
        self._replaced -= replaced

    async def _saves(self) -> dict[str, list[dict[str, Any]]]:
        """The latest first."""
        return dict(reversed((await self._vault.items(PREFIX)).items()))

    def clear(self) -> None:
        self._unsaved, self._last = {}, {}
