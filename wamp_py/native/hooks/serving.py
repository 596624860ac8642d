"""A server's side of the hooks: a Unix socket in a folder that only its owner can enter."""

import asyncio
import json
import socket
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial
from pathlib import Path

from wamp_py.app.open_store import OpenStore
from wamp_py.errors import WampError
from wamp_py.models import RERANKER
from wamp_py.native.backend.backend import Backend
from wamp_py.native.hooks.answering import answer
from wamp_py.native.hooks.asking import GREETING, connections, remove
from wamp_py.native.hooks.events import MAX_EVENT_BYTES, Answer, Event
from wamp_py.native.hooks.folder import folder_of, last_runs, made
from wamp_py.native.model import OnnxModel
from wamp_py.native.model_files import is_downloaded
from wamp_py.native.projects import KeptOut, project_of

# A person waits for each prompt's hook, so the server that answers them keeps its models loaded.
SESSION_SECONDS = 3600


@asynccontextmanager
async def answering_hooks(backend: Backend, db: str) -> AsyncIterator[None]:
    """Where there can be no socket, as on Windows, each hook opens the store itself."""
    async with AsyncExitStack() as closing:
        if hasattr(socket, "AF_UNIX") and db != ":memory:":
            with suppress(OSError):
                await _listen(backend, db, closing)
                if last_runs(db):
                    closing.callback(asyncio.create_task(_load_models(backend.store)).cancel)
        yield


async def _listen(backend: Backend, db: str, closing: AsyncExitStack) -> None:
    for other in connections(db):
        other.close()
    # A socket's path may have about 100 characters, so beside the store there is only a link.
    folder = made(folder_of(db))
    address = Path(tempfile.mkdtemp(prefix="wamp-py-", dir="/tmp")) / "hooks"
    serve = partial(_serve, backend)
    server = await asyncio.start_unix_server(serve, address, limit=6 * MAX_EVENT_BYTES)
    closing.callback(server.close)
    address.chmod(0o600)
    link = folder / f"{address.parent.name}.socket"
    link.symlink_to(address)
    closing.callback(remove, link)


async def _serve(
    backend: Backend, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
) -> None:
    try:
        writer.write(GREETING)
        if line := await reader.readline():
            space, *members = json.loads(line)
            backend.keeps_models_until = time.monotonic() + SESSION_SECONDS
            with backend.store.traffic.request():
                reply = await _reply(backend, Event(*members), space)
            writer.write(json.dumps(reply._asdict()).encode() + b"\n")
            await writer.drain()
    except ConnectionError:
        pass  # the hook ran out of time, and has said so
    finally:
        writer.close()


async def _reply(backend: Backend, event: Event, space: str | None) -> Answer:
    try:
        project = await asyncio.to_thread(project_of, event.folder)
        await backend.repair(searching=True)
        return await answer(backend.store, event, space or project)
    except KeptOut:
        return Answer()
    except WampError as error:
        return Answer(fault=str(error))


async def _load_models(store: OpenStore) -> None:
    """Those that are on this computer, so that the first prompt does not wait for them."""
    model, reranker = store.memory.model, store.memory.recall.reranker
    if isinstance(model, OnnxModel) and await asyncio.to_thread(model.is_downloaded):
        await model.unavailable()
        if reranker and is_downloaded(RERANKER):
            await reranker.scores("", [])
