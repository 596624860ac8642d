"""What a site's own code asks through `window.wampPy`. The person sees each call in Privacy."""

from dataclasses import replace
from typing import Any

from wamp_py.app.activity import SITE_CODE
from wamp_py.app.routes import App, Call, Download, Reply, Request, find_route, route
from wamp_py.errors import PermissionDenied
from wamp_py.memory.call import Access

READING = ("Get", "BatchGet", "TransactGet", "Query", "Scan", "Search", "Describe", "List")


@route
async def export_file(app: App, request: Request) -> Download:
    file: Download = await _run("transfer.export_file", app, request)
    _note(app, request.call, "read", "exportFile")
    return file


@route
async def import_file(app: App, request: Request) -> Reply:
    report: dict[str, Any] = await _run("transfer.import_file", app, request)
    if report["ok"]:
        _note(app, request.call, "write", "importFile")
    return report


@route
async def dispatch(app: App, request: Request) -> Reply:
    reply: dict[str, Any] = await _run("codex.dispatch", app, request)
    operation = str(request.params.get("target")).rpartition(".")[2]
    # A write that failed its condition may still have returned the item.
    wrote = reply["status"] == 200 and not operation.startswith(READING)
    _note(app, request.call, "write" if wrote else "read", "dispatch")
    return reply


@route
async def join_sync(app: App, request: Request) -> Reply:
    from wamp_py.sync.link import Link  # kept out of the start-up time

    await app.store.syncing.links.join(Link.parse(request.params.get("link")), by=request.origin)
    _note(app, request.call, "write", "joinSync")
    try:
        return await sync(app)
    finally:
        app.store.start_sync()


@route
async def sync(app: App) -> Reply:
    if (await app.store.syncing.links.membership()).is_paused:
        raise PermissionDenied("The person has paused sync. They can resume it in the panel.")
    outcome = await app.store.syncing.round()
    if outcome.error:
        return {"ok": False, "error": outcome.error}
    skipped = {"skipped": outcome.skipped} if outcome.skipped else {}
    return {"ok": True, "sent": outcome.sent, "received": outcome.received, **skipped}


async def _run(method: str, app: App, request: Request) -> Any:
    """By name, so that a site that only dispatches never loads the importers."""
    return await find_route(method, from_site=False)(app, request)


def _note(app: App, call: Call, access: Access, member: str) -> None:
    app.note_access(replace(call, caller=SITE_CODE, action=member), access)
