from itertools import count

import pytest

from tests.scribe.conftest import app, endpoint, llama_cpp, page  # noqa: F401
from wamp_py.memory.call import Call
from wamp_py.memory.values.entry import NewEntry

DAY = 86_400_000
NEW_YEAR = 1_704_110_400_000
_sessions = count()


class Review:
    """Does what the Review view does."""

    def __init__(self, store):
        self.app = store

    async def chat(self, *texts, day=0):
        """Stores a conversation in which the person and the assistant take turns."""
        session = f"chat {next(_sessions)}"
        turns = [
            NewEntry(
                text,
                created=NEW_YEAR + day * DAY + place,
                session=session,
                metadata={"role": ("user", "assistant")[place % 2]},
            )
            for place, text in enumerate(texts)
        ]
        return [turn.id for turn in await self.app.memory.entries.record_many(Call(), turns)]

    async def do(self, verb, **params):
        return await self.app.request(f"learning.{verb}", params)

    async def waiting(self):
        """By their texts."""
        return {each["text"]: each for each in (await self.do("show"))["suggestions"]}

    async def read(self):
        while (await self.do("read"))["left"]:
            pass
        return await self.waiting()

    async def decide(self, verb, *texts):
        waiting = await self.read()
        return await self.do(verb, ids=[waiting[text]["id"] for text in texts or waiting])

    async def profile(self):
        return [fact["text"] for fact in (await self.app.tool("list_lore"))["profile"]]


@pytest.fixture
def review(app):  # noqa: F811
    return Review(app)
