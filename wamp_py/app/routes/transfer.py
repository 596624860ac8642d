"""Export and import, for the panel and for `wampPy.exportFile()` and `importFile()`."""

from collections.abc import Awaitable, Callable
from typing import Any
from weakref import WeakKeyDictionary

from wamp_py.app.routes import App, Call, Download, MemoryCore, Reply, Request, route
from wamp_py.errors import InvalidInput, WampError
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
async def overview(memory: MemoryCore, call: Call) -> Reply:
    batches = await memory.imports.all(call)
    entries, _ = await memory.listing.page(call, 1)
    return {
        "isEmpty": not entries,
        "lastBackup": await memory.settings.get(call, LAST_BACKUP),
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
async def export_file(app: App, call: Call, *, format: Any, space: Any) -> Download:
    export = Export(app.memory, format or "wamp", space, open_space=call.space)
    chunks = [chunk async for chunk in export.chunks()]
    await export.note_saved()
    app.emit("backup", {})
    about = {"name": await export.file_name(), "type": export.media_type}
    return Download(about | {"entries": export.entries, "damaged": export.damaged}, chunks)


@route
async def preview(app: App, request: Request) -> Reply:
    return await _run(importing.preview, app, request)


@route
async def import_file(app: App, request: Request) -> Reply:
    try:
        return await _run(importing.import_file, app, request)
    finally:
        app.emit("imports", {})


@route
async def cancel(app: App, *, job: str) -> None:
    if running := _JOBS.get(app, {}).get(job):
        running.cancel()


@route
async def undo(app: App, *, batch: str) -> Reply:
    before = await app.memory.spaces.names(Call())
    counts = await app.memory.imports.undo(batch)
    # One with no name may be the site's own, which it goes on using.
    named = {space for space, name in before.items() if name != space}
    removed = named.difference(await app.memory.spaces.names(Call()))
    app.emit("imports", {"undone": batch, "removedSpaces": sorted(removed)})
    return counts


async def _run(work: Callable[..., Awaitable[dict[str, Any]]], app: App, request: Request) -> Reply:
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
