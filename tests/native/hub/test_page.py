"""The stream of events that the hub's page listens to."""

import json
from contextlib import aclosing

from wamp_py.native.app import NativeApp
from wamp_py.native.backend.backend import Backend
from wamp_py.native.hub.page import events


async def test_an_event_during_the_greeting_comes_after_it(tmp_path):
    async with await Backend.open(tmp_path / "memory.db") as backend, NativeApp(backend) as app:
        read_mirror = app.mirror

        async def overtaken():
            mirror = await read_mirror()
            app.emit("published", {"agents": "none"})
            return mirror

        app.mirror = overtaken
        async with aclosing(events(app, lambda: True).body_iterator) as lines:
            heard = (json.loads(line)["event"] async for line in lines)
            assert await anext(heard) == "hello"
            while await anext(heard) != "published":
                pass
        assert app.listeners == []
