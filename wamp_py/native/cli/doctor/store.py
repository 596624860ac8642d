"""Checks a store, its models, its link and what its hooks have reported."""

import argparse
import os
from collections.abc import AsyncIterator, Collection, Iterator
from importlib.util import find_spec
from pathlib import Path

from wamp_py.errors import NotFound, WampError
from wamp_py.memory.call import Call
from wamp_py.memory.values.turns import KEEP_TURNS
from wamp_py.native.backend.backend import Backend
from wamp_py.native.cli.doctor.finding import Finding, when
from wamp_py.native.cli.store_options import open_backend
from wamp_py.native.hooks.folder import last_fault, last_runs
from wamp_py.native.model_files import missing_models
from wamp_py.native.paths import in_full
from wamp_py.urls import is_url

SWITCH = "That is set under Privacy in `wamp-py hub`."


def models(options: argparse.Namespace) -> Iterator[Finding]:
    if not find_spec("onnxruntime") and not is_url(options.model):
        advice = "Install wamp-py with the extra `mcp`, on a Python that onnxruntime supports."
        yield Finding("problem", f"onnxruntime is missing, so recall goes by keywords. {advice}")
    elif missing := missing_models(options.model, reranker=options.reranker):
        names = " and ".join(each.repository for each in missing)
        advice = "`wamp-py connect CLIENT` fetches what is missing."
        yield Finding("problem", f"Not downloaded: {names}. Recall is poorer meanwhile. {advice}")
    else:
        yield Finding("ok", "Downloaded.")


async def examine(
    options: argparse.Namespace, spaces: Collection[str]
) -> list[tuple[str, Finding]]:
    """By subject. `spaces` are those that clients were told to use. It makes no store."""
    name, hooks = in_full(options.db), [("Hooks", each) for each in _hooks(options.db)]
    if not is_url(name) and (finding := _file(Path(name))):
        return [("Store", finding), *hooks]
    try:
        async with await open_backend(options, create=False) as backend:
            found = [("Store", each) async for each in _contents(backend, name, spaces)]
            return [*found, ("Sync", await _sync(backend)), *hooks]
    except (WampError, OSError) as error:
        return [("Store", Finding("problem", f"{name} cannot be opened. {error}")), *hooks]


def _file(file: Path) -> Finding | None:
    folder = next(each for each in file.parents if each.exists())
    wanted = [folder, *([file] if file.exists() else [])]
    if not folder.is_dir() or not all(os.access(each, os.W_OK) for each in wanted):
        return Finding("problem", f"{file} cannot be written. Check it and its folder.")
    return None if file.exists() else Finding("note", f"{file} will be made by the first entry.")


async def _contents(backend: Backend, name: str, spaces: Collection[str]) -> AsyncIterator[Finding]:
    memory, call = backend.memory, Call()
    held = await memory.spaces.all(call)
    total = sum(space.total for space in held)
    yield Finding("ok", f"{name} opens. Entries: {total:,}. Spaces: {len(held):,}.")
    if damaged := backend.store.damaged:
        yield Finding("problem", f"Damaged records: {damaged:,}. Export the rest, as a backup.")
    if lacking := await memory.vectors.lacking():
        advice = "A running server makes them, and so does `wamp-py search` on a terminal."
        yield Finding("note", f"Entries without a vector yet: {lacking:,}. {advice}")
    if (allowed := await memory.settings.get(call, "agents")) in ("read", "none"):
        what = "only read" if allowed == "read" else "neither read nor write"
        yield Finding("note", f"Agents may {what}, so nothing is kept. {SWITCH}")
    if await memory.settings.get(call, KEEP_TURNS) is False:
        yield Finding("note", f"Conversations are not kept. {SWITCH}")
    for space in sorted(spaces):
        try:
            await memory.spaces.find(space)
        except NotFound as unknown:
            yield Finding("note", f"A client uses a space that is new or mistyped. {unknown}")


async def _sync(backend: Backend) -> Finding:
    if not await backend.store.is_linked():
        return Finding("note", "Off. `wamp-py sync start` keeps this memory on other devices too.")
    from wamp_py.sync.status import status_of  # which needs the extra

    status = await status_of(backend.store.syncing.links)
    last = status.get("last") or {}
    if not status["linked"]:
        return Finding("ok", "Only with browsers that are paired with the hub.")
    if error := last.get("error"):
        command = "wamp-py sync join" if last["is_retired"] else "wamp-py sync"
        return Finding("problem", f"The last round failed. {error['message']} Run `{command}`.")
    if status["paused"]:
        return Finding("note", "Paused. Resume it under Sync in `wamp-py hub`.")
    latest = f"The last round was at {when(last['at'] / 1000)}." if last else "No round has run."
    return Finding("ok", f"Through {status['host']}. {latest}")


def _hooks(db: str) -> Iterator[Finding]:
    if fault := last_fault(db):
        at, cause = fault
        if at > max(last_runs(db).values(), default=0):
            yield Finding("problem", f"The last one failed, at {when(at)}. {cause}")
        else:
            yield Finding("note", f"One failed at {when(at)}, and later ones worked. {cause}")
