import pytest

from tests.support import ORIGIN


class Site:
    """One origin's calls, as its `window.agentMemory` makes them."""

    def __init__(self, app, origin):
        self.app, self.origin = app, origin

    async def allow(self, *capabilities, **decision):
        capabilities = capabilities or ("read", "write")
        decision |= {"origin": self.origin, "app": "Trips", "capabilities": capabilities}
        await self.app.request("grants.allow", decision)
        return self

    async def call(self, verb, params, **where):
        return await self.app.request(f"wamp.{verb}", params, origin=self.origin, **where)

    async def provide(self, *memories, options=None, **context):
        memories = [{"text": each} if isinstance(each, str) else each for each in memories]
        agent = {"agentId": "trips", "agentName": "Trips", "contextType": "task"}
        params = {"context": {**agent, "memories": memories, **context}, "options": options}
        return await self.call("provide_context", params)

    async def read(self, **options):
        return await self.call("get_context", {"options": options})

    async def texts(self, **options):
        return [memory["text"] for memory in (await self.read(**options))["memories"]]


@pytest.fixture
def site(app):
    """The origin that has the script tag."""
    return Site(app, ORIGIN)


@pytest.fixture
def visitor(app):
    """`visitor(name)`: another origin, as the extension relays it."""
    return lambda name: Site(app, f"https://{name}.example")
