"""What agents may do, what they did, and how the store is faring."""

from typing import Any

import numpy as np

from wamp_py.app import campaign
from wamp_py.app.app import App
from wamp_py.app.cards import required
from wamp_py.app.routes import Request, route
from wamp_py.memory.filters import EVERYTHING
from wamp_py.memory.settings import AGENT_ACCESS
from wamp_py.memory.view import View


@route
async def show(app: App, request: Request) -> dict[str, Any]:
    return {
        "agents": await app.memory.settings.get(request.call, "agents") or AGENT_ACCESS[0],
        "activity": await app.activity.recent(),
        "damaged": len(app.codex.database.state.damaged),
    }


@route
async def allow_agents(app: App, request: Request) -> dict[str, Any]:
    await app.memory.settings.set(request.call, "agents", required(request, "agents", str))
    return {}


@route
async def health(app: App, request: Request) -> dict[str, Any]:
    """For the notices. Losing the sample would be no loss, so it does not count as entries."""

    async def has_own_entries(view: View) -> bool:
        index = await view.index()
        samples = index.admitted(view.call, campaign.ENTRIES)
        return bool(np.any(index.admitted(view.call, EVERYTHING) & ~samples))

    return {
        "has_own_entries": await app.memory.ledger.read(request.call, has_own_entries),
        "damaged": len(app.codex.database.state.damaged),
    }
