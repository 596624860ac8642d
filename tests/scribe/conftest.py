import asyncio
import os
import shutil
from contextlib import closing
from urllib.parse import urlsplit

import pytest

from tests.scribe.scripted import MODEL, ScriptedEndpoint
from tests.support import LocalApp
from wamp_py.native.http import NativeHttp


class LoopbackHttp(NativeHttp):
    async def request(self, method, url, **options):
        assert urlsplit(url).hostname == "127.0.0.1"
        return await super().request(method, url, **options)


class Page:
    """Does what <wamp-scribe> does, in one tab and space."""

    def __init__(self, app, endpoint, tab="tab", space="default"):
        self.app, self.endpoint, self.tab, self.space = app, endpoint, tab, space
        self.visit_key = self.site = self.persona = None

    async def request(self, verb, **params):
        params = {"visit_key": self.visit_key, "site": self.site, "persona": self.persona, **params}
        return await self.app.request(f"scribe.{verb}", params, space=self.space, tab=self.tab)

    async def configure(self, **form):
        reply = await self.request("configure", **{"url": self.endpoint.url, "model": MODEL} | form)
        self.visit_key = reply["visit_key"]

    async def run_tool(self, call):
        params = {"name": call["name"], "arguments": call["arguments"], "caller": "scribe"}
        return await self.app.request("tools.call", params, space=self.space)

    async def run(self):
        while call := (await self.request("advance"))["call"]:
            await self.request("report", key=call["key"], result=await self.run_tool(call))
        return (await self.turns())[-1]

    async def say(self, text, *replies):
        """Starts a turn, to which the endpoint will give `replies`."""
        if (await self.request("chat"))["endpoint"] is None:
            await self.configure()
        self.endpoint.will(*replies)
        await self.request("say", text=text)

    async def ask(self, text, *replies):
        await self.say(text, *replies)
        return await self.run()

    async def ask_until(self, held, text, *replies):
        """Gives the task that runs the turn, once the endpoint has come to `held` in `replies`."""
        await self.say(text, *replies)
        running = asyncio.create_task(self.run())
        await asyncio.to_thread(held.asked.wait)
        return running

    async def decide(self, **decision):
        """Answers the question that the last turn waits on, and runs the rest of it."""
        asking = (await self.turns())[-1]["rounds"][-1]["calls"][-1]
        await self.request("decide", key=asking["key"], **decision)
        return await self.run()

    async def turns(self):
        return (await self.request("chat"))["turns"]

    def elsewhere(self, **differences):
        same = {"app": self.app, "endpoint": self.endpoint, "tab": self.tab, "space": self.space}
        return Page(**same | differences)


@pytest.fixture
def endpoint():
    with closing(ScriptedEndpoint()) as scripted:
        yield scripted


@pytest.fixture(scope="module")
def llama_cpp(tmp_path_factory):
    program = os.environ.get("LLAMA_SERVER") or shutil.which("llama-server")
    if not (program and os.environ.get("WAMP_PY_SOAK")):
        pytest.skip("Runs under `make soak`, with llama-server on PATH or in LLAMA_SERVER.")
    from tests.scribe.llama_cpp import serving

    with serving(program, tmp_path_factory.mktemp("llama")) as server:
        yield server


@pytest.fixture
def app(storage, model):
    return LocalApp(storage, model, http=LoopbackHttp())


@pytest.fixture
def page(app, endpoint):
    return Page(app, endpoint)
