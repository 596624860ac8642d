"""What agents may do, what they did, and how the store is faring."""

from dataclasses import replace
from typing import Any
from urllib.parse import urlsplit

from wamp_py.app import loop
from wamp_py.app.routes import App, Call, MemoryCore, Reply, route
from wamp_py.app.routes.loop import observing
from wamp_py.errors import InvalidInput
from wamp_py.memory.clock import DAY_MS
from wamp_py.memory.criteria import CURRENT
from wamp_py.memory.values.turns import KEEP_TURNS, TURN_DAYS
from wamp_py.memory.verbs.settings import AGENT_ACCESS
from wamp_py.memory.verbs.spaces import SAMPLE_CARDS
from wamp_py.protocol.grants import Grants


@route
async def show(app: App, call: Call) -> Reply:
    return {
        "agents": await app.memory.settings.get(call, "agents") or AGENT_ACCESS[0],
        "turns": {
            "keep": await app.memory.settings.get(call, KEEP_TURNS) is not False,
            "days": await app.memory.settings.get(call, TURN_DAYS) or 0,
            "total": await app.memory.capture.count(call),
        },
        "activity": await recent_activity(app),
        "damaged": app.store.damaged,
        "sync": await _sync_summary(app),
        "is_linked": await app.store.is_linked(),  # a hub's pairings count too
    }


@route
async def allow_agents(app: App, call: Call, *, agents: str) -> None:
    await app.memory.settings.set(call, "agents", agents)
    await app.publish_refusal()


@route
async def keep_turns(
    app: App,
    call: Call,
    *,
    keep: bool | None = None,
    days: int | None = None,
    erase_since: int | None = None,
) -> None:
    """Sets whether to `keep` conversations and for how many `days`, or erases the latest."""
    if keep is not None:
        await app.memory.settings.set(call.step("keep"), KEEP_TURNS, keep)
        await app.publish_refusal()
    if days is not None:
        await app.memory.settings.set(call.step("days"), TURN_DAYS, _checked(days))
        await app.store.expire_turns()
    if erase_since is not None:
        if keep is False:  # as from the first notice, before which the visitor could not refuse
            async with observing(app):
                await loop.take_back_facts(app.store, erase_since)
        await app.memory.capture.erase(call, erase_since)


@route
async def turns_older(memory: MemoryCore, call: Call, *, days: int) -> Reply:
    """How many turns keeping them for only this many `days` would erase now."""
    until = memory.clock() - _checked(days) * DAY_MS
    return {"count": await memory.capture.count(call, until) if days else 0}


@route
async def health(app: App, call: Call) -> Reply:
    """For the notices. Losing the sample would be no loss, so it does not count as entries."""
    current_samples = replace(SAMPLE_CARDS, superseded=False)
    total, samples = await app.memory.listing.counts(call, CURRENT, current_samples)
    return {
        "has_own_entries": total > samples,
        "damaged": app.store.damaged,
        "sync": await _sync_summary(app),
    }


async def recent_activity(app: App) -> list[dict[str, Any]]:
    """An app may give a different name with each call, or none. It is listed under one."""
    rows = await app.activity.recent()
    apps = [row for row in rows if row["caller"].startswith("app:")]
    names = {row["origin"]: row["caller"] for row in reversed(apps) if not row["refused"]}
    for grant in await Grants(app.vault).overview() if apps else ():
        site = "" if grant["spaces"] is None else f" ({urlsplit(grant['origin']).netloc})"
        names[grant["origin"]] = f"app:{grant['app']}{site}"
    return [
        row | {"caller": names.get(row["origin"], row["caller"])} if row in apps else row
        for row in rows
    ]


def _checked(days: int) -> int:
    if days < 0:
        raise InvalidInput("`days` is a number of days, or 0 to keep turns until they are erased.")
    return days


async def _sync_summary(app: App) -> dict[str, Any] | None:
    if not await app.store.is_linked():
        return None
    from wamp_py.sync.status import summary_of  # which a store without a link never loads

    return await summary_of(app.store.syncing.links)
