"""The lore tools on a site that the person picked in the extension, under that site's grant."""

import asyncio
from dataclasses import replace
from typing import Any

from wamp_py.app.open_store import if_possible
from wamp_py.app.routes import App, Call, Request, route
from wamp_py.app.routes.tools import note_if_refused
from wamp_py.errors import PermissionDenied
from wamp_py.memory.call import Caller
from wamp_py.protocol.grants import Grants
from wamp_py.tools import TOOLS, call_tool
from wamp_py.tools.results import Result

LORE = {name: tool for name, tool in TOOLS.items() if tool.set == "lore"}
BEHIND_AFTER_MS = 30_000
CATCH_UP_SECONDS = 3.0

_ROUNDS: set[asyncio.Task[None]] = set()


@route(sites=True)
async def call(app: App, request: Request, call: Call, *, name: Any, arguments: Any) -> Result:
    """The grant is checked again at the end, so that revoking also withholds an answer."""
    grants, tool = Grants(app.vault), LORE.get(str(name))
    writes = bool(tool and tool.effect != "reads")
    as_agent = replace(call, caller=Caller("tool", origin=request.origin))
    try:
        spaces = await grants.spaces_for_tools(request.origin, writes=writes)
        as_agent = replace(as_agent, space=spaces[0])
        await _hear_from_the_hub(app)
        result = await call_tool(app.memory, as_agent, name, arguments, {}, LORE, beside=spaces)
        if await grants.spaces_for_tools(request.origin, writes=False) != spaces:
            raise PermissionDenied("The person changed this site's spaces during the call.")
        if result["ok"] and not writes:
            await grants.count_read(request.origin)
    except PermissionDenied as refusal:
        result = {"ok": False, "error": refusal.to_json()}
    note_if_refused(app, as_agent, tool, result)
    return result


async def _hear_from_the_hub(app: App) -> None:
    """The extension's engine sleeps when idle, so its first answer would miss what came since.

    Only a target on this machine is waited for, and only briefly.
    """
    if not await app.store.is_linked():
        return
    from wamp_py.sync.status import status_of

    status = await status_of(app.store.syncing.links)
    is_behind = app.memory.clock() - (status.get("last") or {}).get("at", 0) > BEHIND_AFTER_MS
    if is_behind and "@127.0.0.1:" in status.get("target", "") and not status["paused"]:
        round_ = asyncio.create_task(if_possible(app.store.syncing.round()))
        _ROUNDS.add(round_)
        round_.add_done_callback(_ROUNDS.discard)
        with app.traffic.aside():
            await asyncio.wait([round_], timeout=CATCH_UP_SECONDS)
