"""What agents may do, what they did, and how the store is faring."""

from dataclasses import replace
from typing import Any

from wamp_py.app import campaign
from wamp_py.app.app import App
from wamp_py.app.cards import required
from wamp_py.app.routes import Request, route
from wamp_py.memory.criteria import CURRENT
from wamp_py.memory.verbs.settings import AGENT_ACCESS


@route
async def show(app: App, request: Request) -> dict[str, Any]:
    return {
        "agents": await app.memory.settings.get(request.call, "agents") or AGENT_ACCESS[0],
        "activity": await app.activity.recent(),
        "damaged": app.store.damaged,
        "sync": await _sync_summary(app),
        "is_linked": await app.store.is_linked(),  # a hub's pairings count too
    }


@route
async def allow_agents(app: App, request: Request) -> dict[str, Any]:
    await app.memory.settings.set(request.call, "agents", required(request, "agents", str))
    return {}


@route
async def health(app: App, request: Request) -> dict[str, Any]:
    """For the notices. Losing the sample would be no loss, so it does not count as entries."""
    current_samples = replace(campaign.ENTRIES, superseded=False)
    total, samples = await app.memory.listing.counts(request.call, CURRENT, current_samples)
    return {
        "has_own_entries": total > samples,
        "damaged": app.store.damaged,
        "sync": await _sync_summary(app),
    }


async def _sync_summary(app: App) -> dict[str, Any] | None:
    if not await app.store.is_linked():
        return None
    from wamp_py.sync.status import summary_of  # which a store without a link never loads

    return await summary_of(app.store.syncing.links)
