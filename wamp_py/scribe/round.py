"""One round of a turn: from the request to the model until its outcome is saved."""

import asyncio
import copy
import math
from collections.abc import Callable, Mapping
from typing import Any

from wamp_py.ports import Vault
from wamp_py.scribe import endpoint, redaction, saved
from wamp_py.scribe.completions import Client
from wamp_py.scribe.disclosure import disclosable
from wamp_py.scribe.faults import Fault
from wamp_py.scribe.lookup import Lookup
from wamp_py.scribe.replies import Reply
from wamp_py.scribe.retrying import ask_model
from wamp_py.scribe.turns import Result, Turn, add_reply, calls_of, working

WATCH_SECONDS = 0.5


class PendingRound:
    """The next round of the last of `turns`."""

    def __init__(
        self,
        vault: Vault,
        emit: Callable[[str, Any], None],
        space: str,
        turns: list[Turn],
        client: Client,
    ) -> None:
        self._vault = vault
        self._emit = emit
        self._space = space
        self._turns = turns
        self._client = client
        self._tools = [tool["name"] for tool in client.tools]
        self._request: asyncio.Task[Reply] | None = None
        self._prose = ""

    @property
    def progress(self) -> dict[str, Any]:
        """The reply's words so far, and where they belong."""
        turn = self._turns[-1]
        place = {"space": self._space, "turn": turn["id"], "round": len(turn["rounds"])}
        return place | {"text": self._prose}

    async def take(self, lookup: Lookup, unsaved: Mapping[str, Result]) -> None:
        """Asks the model, and saves its reply or the failure. `unsaved` has results by call key."""

        async def conversation() -> list[Turn]:
            # It is saved with the reply, and so is cleared of what was erased meanwhile.
            if "context" not in (turn := self._turns[-1]):
                turn["context"] = await lookup.context(turn["question"])
            turns = copy.deepcopy(self._turns)
            for call in calls_of(turns[-1]):
                call["result"] = unsaved.get(call["key"], call["result"])
            return await disclosable(turns, lookup, self._tools)

        asking = ask_model(self._client, conversation, on_prose=self._show, on_wait=self._tell)
        self._request = asyncio.create_task(asking)
        outcome: Reply | Fault | None
        try:
            outcome = await self._watch(self._request)
        except Fault as fault:
            outcome = fault
        finally:
            self._request.cancel()
        async with saved.editing(self._vault, self._space) as turns:
            if isinstance(outcome, Reply):
                self._add(outcome, turns)
            elif outcome and (turn := self._waiting(turns)):
                turn["state"], turn["notice"] = "failed", str(outcome)

    def abort(self, turns: list[Turn]) -> None:
        """Ends the request, and keeps in `turns` the words that the person has already seen."""
        if self._request and self._request.cancel() and self._prose:
            self._add(Reply({"role": "assistant", "content": self._prose}, [], False), turns)

    async def _watch(self, request: asyncio.Task[Reply]) -> Reply | None:
        """The reply, or None once it is not wanted.

        Only the vault can tell that, since erasing, deleting the space and a tab with an engine
        of its own all end a turn from outside.
        """
        while not (await asyncio.wait([request], timeout=WATCH_SECONDS))[0]:
            if not self._waiting(await saved.load(self._vault, self._space)):
                return None
            asked, own = self._client.endpoint, await endpoint.load(self._vault)
            if (own and own.speaker) != (None if asked.is_sites else asked.speaker):
                raise Fault("request", "The set-up was changed before the answer came.")
        return None if request.cancelled() else request.result()

    def _waiting(self, turns: list[Turn]) -> Turn | None:
        """The saved turn, unless it has ended or another engine has taken this round."""
        turn, asked = working(turns), self._turns[-1]
        same = turn and (turn["id"], len(turn["rounds"])) == (asked["id"], len(asked["rounds"]))
        return turn if same else None

    def _add(self, reply: Reply, turns: list[Turn]) -> None:
        if not (turn := self._waiting(turns)):
            return
        # Only the turns as they were sent can show what the reply took from an entry since erased.
        answered, self._prose = self._turns[-1], ""
        add_reply(answered, reply, self._client.endpoint.speaker, self._tools)
        redaction.erase(self._turns, redaction.Gone(turn.get("erased", ())))
        turn.update(answered | {"tab": turn["tab"], "erased": []})

    def _show(self, prose: str) -> None:
        if prose != self._prose:
            self._prose = prose
            self._emit("scribe_progress", self.progress)

    async def _tell(self, wait: float) -> None:
        busy = f"The endpoint is busy. Trying again in {math.ceil(wait)} s."
        async with saved.editing(self._vault, self._space) as turns:
            if turn := self._waiting(turns):
                turn["notice"] = busy if wait else ""
        self._emit("scribe", {"space": self._space})
