import pytest


def user(text):
    return {"role": "user", "content": text}


def assistant(text):
    return {"role": "assistant", "content": text}


@pytest.fixture
def chat(app):
    return Chat(app)


class Chat:
    """The two verbs as a page calls them."""

    def __init__(self, app):
        self.app = app

    async def observe(self, *messages, space=None, **options):
        params = {"messages": messages, **options}
        return await self.app.request("loop.observe", params, space=space)

    async def context(self, prompt="", *, space=None, **options):
        return await self.app.request("loop.context", {"prompt": prompt, **options}, space=space)
