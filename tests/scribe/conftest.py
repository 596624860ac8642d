import asyncio
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from tests.scribe.scripted import MODEL, ScriptedEndpoint
from tests.support import LocalApp
from wamp_py.network import NoReply
from wamp_py.ports import Response


class LoopbackHttp:
    async def request(self, method, url, *, headers, body, timeout):
        def exchange():
            parts = urlsplit(url)
            assert parts.hostname == "127.0.0.1"
            with closing(HTTPConnection(parts.netloc, timeout=timeout)) as connection:
                connection.request(method, parts.path, body, headers)
                reply = connection.getresponse()
                names = {name.lower(): value for name, value in reply.getheaders()}
                return Response(reply.status, names, reply.read().decode())

        try:
            return await asyncio.to_thread(exchange)
        except TimeoutError:
            raise NoReply(url, "timeout") from None


class Page:
    """Does what <wamp-scribe> does, in one tab and space."""

    def __init__(self, app, endpoint, tab="tab", space="default"):
        self.app, self.endpoint, self.tab, self.space = app, endpoint, tab, space
        self.visit_key = None

    async def request(self, verb, **params):
        params = {"visit_key": self.visit_key, **params}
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

    async def turns(self):
        return (await self.request("chat"))["turns"]

    def elsewhere(self, **differences):
        same = {"app": self.app, "endpoint": self.endpoint, "tab": self.tab, "space": self.space}
        return Page(**same | differences)


@pytest.fixture
def endpoint():
    with closing(ScriptedEndpoint()) as scripted:
        yield scripted


@pytest.fixture
def app(storage, model):
    return LocalApp(storage, model, http=LoopbackHttp())


@pytest.fixture
def page(app, endpoint):
    return Page(app, endpoint)
