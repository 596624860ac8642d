"""The worker's App on CPython, with its ports in memory."""

import json
import uuid

from wamp_py.app.app import App
from wamp_py.app.open_store import OpenStore
from wamp_py.app.routes import handle
from wamp_py.memory.clock import system_clock
from wamp_py.testing import HashingModel, MemoryStorage, MemoryVault

ORIGIN = "https://site.example"


class FakeClock:
    """The real time, moved by what `advance` adds, and by `tick` milliseconds at each reading."""

    def __init__(self, offset=0, tick=0):
        self.offset, self.tick = offset, tick

    def __call__(self):
        self.offset += self.tick
        return system_clock() + self.offset

    def advance(self, *, days=0, seconds=0):
        self.offset += int((days * 86_400 + seconds) * 1000)


class Refused(Exception):
    def __init__(self, error):
        super().__init__(error["message"])
        self.code = error["code"]


class File:
    """As the worker is handed a Blob."""

    name = "notes.txt"

    def __init__(self, content):
        self.size, self._content = len(content), content

    def read(self, offset, length):
        return self._content[offset : offset + length]


class LocalApp(App):
    """Called as a page calls it. `events` holds what it emitted."""

    def __init__(self, storage=None, model=None, vault=None, http=None, clock=system_clock):
        self.events = []
        self.storage = storage or MemoryStorage()
        super().__init__(
            OpenStore.on(self.storage, vault or MemoryVault(), model or HashingModel(), clock),
            http=http,
            origin=ORIGIN,
            emit=lambda event, data: self.events.append((event, data)),
        )

    async def request(
        self, method, params=None, *, space=None, tab="tab", origin=ORIGIN, blob=None, id=None
    ):
        message = {"id": id or uuid.uuid4().hex, "method": method, "params": params}
        message |= {"space": space, "tab": tab}
        text, chunks = await handle(self, json.dumps(message), origin=origin, blob=blob)
        reply = json.loads(text)
        if "error" in reply:
            raise Refused(reply["error"])
        return reply["result"] if chunks is None else reply["result"] | {"blob": b"".join(chunks)}

    async def tool(self, name, /, *, space=None, request=None, **arguments):
        params = {"name": name, "arguments": arguments}
        return await self.request("tools.call", params, space=space, id=request)

    async def record(self, text, **arguments):
        result = await self.tool("record_lore", text=text, **arguments)
        assert result["ok"], result
        return result["entry"]

    async def dispatch(self, target, body, request=None):
        return await self.request("codex.dispatch", {"target": target, "body": body}, id=request)
