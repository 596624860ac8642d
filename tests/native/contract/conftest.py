import asyncio

import pytest


class Waiting:
    """Calls an asynchronous store's methods to their end, all on one event loop."""

    def __init__(self, store, runner):
        self.store = store
        self.runner = runner

    def __getattr__(self, name):
        return lambda *args, **kwargs: self.runner.run(getattr(self.store, name)(*args, **kwargs))


@pytest.fixture
def waiting(request):
    def wrap(store):
        runner = asyncio.Runner()
        wrapped = Waiting(store, runner)
        request.addfinalizer(runner.close)
        request.addfinalizer(wrapped.close)
        return wrapped

    return wrap
