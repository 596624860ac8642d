"""The hub's page: its files, and its line to the app. web/hub/line.js is the other end."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable
from pathlib import PurePosixPath
from typing import Any

from starlette.datastructures import UploadFile
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response, StreamingResponse

from wamp_py.app.routes import handle
from wamp_py.builder.archives import Files
from wamp_py.native.app import NativeApp
from wamp_py.native.hub.bodies import MAX_BODY_BYTES, TooLarge, body_of, check_upload
from wamp_py.native.hub.watching import wiped_at
from wamp_py.native.static_server import MIME_TYPES

POLICY = "default-src 'self'; base-uri 'none'; frame-ancestors 'none'"
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": POLICY,
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
REPLY_HEADER = "Wamp-Reply"  # holds the JSON where the body is a file
CHECK_SECONDS = 0.25
MOST_UNREAD_EVENTS = 10_000


class Upload:
    """A file for a route to read, as a Blob is in the worker."""

    def __init__(self, upload: UploadFile, name: str) -> None:
        self._file = upload.file
        self.name = name
        self.size = upload.size or 0

    def read(self, offset: int, length: int) -> bytes:
        self._file.seek(offset)
        return self._file.read(length)


async def page_file(files: Files, request: Request) -> Response:
    name = request.path_params["path"] or "index.html"
    if name not in files:
        return PlainTextResponse("There is no such page.", 404, HEADERS)
    return Response(files[name], headers=HEADERS, media_type=MIME_TYPES[PurePosixPath(name).suffix])


async def answer(app: NativeApp, request: Request) -> Response:
    """The body is the message, or a form with the `message`, a `file` and its `name`."""
    try:
        if not request.headers.get("content-type", "").startswith("multipart/"):
            return await _answer(app, (await body_of(request)).decode(errors="replace"), None)
        check_upload(request)
    except TooLarge as error:
        return error.response()
    async with request.form(max_files=1, max_fields=2, max_part_size=MAX_BODY_BYTES) as form:
        file = form.get("file")
        upload = Upload(file, str(form.get("name", ""))) if isinstance(file, UploadFile) else None
        return await _answer(app, str(form.get("message")), upload)


async def _answer(app: NativeApp, message: str, upload: Upload | None) -> Response:
    await app.backend.repair()
    reply, chunks = await handle(app, message, origin=app.origin, blob=upload)
    if chunks is None:
        return Response(reply, headers=HEADERS, media_type="application/json")
    return StreamingResponse(iter(chunks), headers=HEADERS | {REPLY_HEADER: reply})


def events(app: NativeApp, is_welcome: Callable[[], bool]) -> Response:
    """`hello`, then the app's events, a JSON object a line, while the listener `is_welcome`."""
    unread: asyncio.Queue[str] = asyncio.Queue()

    def hear(event: str, data: Any) -> None:
        unread.put_nowait(_event_line(event, data))

    async def lines() -> AsyncIterator[str]:
        app.listeners.append(hear)
        try:
            # What happens while this is read waits in the queue, so it cannot be overwritten.
            yield _event_line("hello", {"wiped": wiped_at(app), "mirror": await app.mirror()})
            # A page that has stopped reading is dropped, and starts afresh when it is back.
            while unread.qsize() < MOST_UNREAD_EVENTS:
                try:
                    line = await asyncio.wait_for(unread.get(), CHECK_SECONDS)
                except TimeoutError:
                    line = ""
                if not is_welcome():
                    return
                if line:
                    yield line
        finally:
            app.listeners.remove(hear)

    return StreamingResponse(lines(), headers=HEADERS, media_type="application/x-ndjson")


def _event_line(event: str, data: Any) -> str:
    return json.dumps({"event": event, "data": data}) + "\n"
