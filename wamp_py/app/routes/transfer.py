"""Export and import, for the panel and for `wampPy.exportFile()` and `importFile()`."""

from collections.abc import Awaitable, Callable
from typing import Any
from weakref import WeakKeyDictionary

from wamp_py.app.app import App
from wamp_py.app.routes import Download, Request, route
from wamp_py.errors import InvalidInput, WampError
from wamp_py.memory.call import Call
from wamp_py.memory.imports.step import Options
from wamp_py.transfer import importing
from wamp_py.transfer.exporting import LAST_BACKUP, Export
from wamp_py.transfer.job import Job
from wamp_py.transfer.readers.context import Hints
from wamp_py.transfer.reading import Reading
from wamp_py.transfer.source import Source

# In the order of Hints' fields.
_HINTS = (
    "dateOrder",
    "encoding",
    "textColumn",
    "header",
    "split",
    "onlyMyMessages",
    "maskSecrets",
    "intoThisSpace",
)
_SWITCHES = ("replace", "skipForgotten", "binGone")
_JOBS: WeakKeyDictionary[App, dict[str, Job]] = WeakKeyDictionary()


@route
async def overview(app: App, request: Request) -> dict[str, Any]:
    batches = await app.memory.imports.all(request.call)
    entries, _ = await app.memory.listing.page(request.call, 1)
    return {
        "isEmpty": not entries,
        "lastBackup": await app.memory.settings.get(request.call, LAST_BACKUP),
        "imports": [
            {
                "batch": batch.id,
                "name": batch.name or "A file whose entries have been erased",
                "format": batch.format,
                "at": batch.at,
                "state": batch.state,
                "imported": batch.counts.get("imported", 0),
            }
            for batch in batches
        ],
    }


@route
async def export_file(app: App, request: Request) -> Download:
    format_name, space = request.params.get("format") or "wamp", request.params.get("space")
    export = Export(app.memory, format_name, space, open_space=request.call.space)
    chunks = [chunk async for chunk in export.chunks()]
    await export.note_saved()
    app.emit("backup", {})
    about = {"name": await export.file_name(), "type": export.media_type}
    return Download(about | {"entries": export.entries, "damaged": export.damaged}, chunks)


@route
async def preview(app: App, request: Request) -> dict[str, Any]:
    return await _run(importing.preview, app, request)


@route
async def import_file(app: App, request: Request) -> dict[str, Any]:
    try:
        return await _run(importing.import_file, app, request)
    finally:
        app.emit("imports", {})


@route
async def cancel(app: App, request: Request) -> dict[str, Any]:
    if job := _JOBS.get(app, {}).get(str(request.params.get("job"))):
        job.cancel()
    return {}


@route
async def undo(app: App, request: Request) -> dict[str, Any]:
    batch = str(request.params.get("batch"))
    before = await app.memory.spaces.names(Call())
    counts = await app.memory.imports.undo(batch)
    # One with no name may be the site's own, which it goes on using.
    named = {space for space, name in before.items() if name != space}
    removed = named.difference(await app.memory.spaces.names(Call()))
    app.emit("imports", {"undone": batch, "removedSpaces": sorted(removed)})
    return counts


async def _run(
    work: Callable[..., Awaitable[dict[str, Any]]], app: App, request: Request
) -> dict[str, Any]:
    """A failure is a result too, in the shape that `importFile` promises."""
    params, blob = request.params, request.blob
    name = str(params.get("job") or request.call.request)
    jobs = _JOBS.setdefault(app, {})
    job = jobs[name] = Job(
        lambda progress: app.emit("transfer", {"job": name, **progress}), app.traffic.give_way
    )
    try:
        if blob is None:
            raise InvalidInput("There is no file to import. Give a Blob or a File.")
        hints = Hints(*(None if params.get(key) == "" else params.get(key) for key in _HINTS))
        reading = Reading(Source(blob.name or "", blob.size, blob.read), hints)
        replace, skips, bins = (params.get(key) is True for key in _SWITCHES)
        options = Options(replace, skips, params.get("source"), bins)
        return await work(app.memory, request.call, reading, options, job)
    except WampError as error:
        return {
            "ok": False,
            "imported": 0,
            "skipped": 0,
            "reasons": [str(error)],
            "error": error.to_json(),
        }
    finally:
        jobs.pop(name, None)
