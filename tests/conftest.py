import asyncio
import inspect
import os
import random
from types import SimpleNamespace

import pytest

from tests.support import FakeClock, LocalApp
from wamp_py.memory.core import local_memory
from wamp_py.memory.imports import step
from wamp_py.memory.values import entry
from wamp_py.testing import HashingModel, MemoryStorage


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    """Runs an `async def` test in an event loop of its own."""
    if inspect.iscoroutinefunction(pyfuncitem.obj):
        names = inspect.signature(pyfuncitem.obj).parameters
        asyncio.run(pyfuncitem.obj(**{name: pyfuncitem.funcargs[name] for name in names}))
        return True
    return None


def pytest_collection_modifyitems(config, items):
    # Once Playwright has started, its event loop holds the thread and asyncio.run cannot.
    browser_tests = config.rootpath / "tests" / "browser"
    items.sort(key=lambda item: item.path.is_relative_to(browser_tests))


@pytest.fixture
def seed_ids(monkeypatch):
    """`seed_ids(seed)` makes new ids repeatable. Ids break ties, and so steer a schedule."""

    def seed_with(seed):
        monkeypatch.setattr(os, "urandom", random.Random(seed).randbytes)
        monkeypatch.setattr(entry, "time", SimpleNamespace(time_ns=int))
        monkeypatch.setattr(entry, "_last_tick", 0)

    return seed_with


@pytest.fixture
def small_steps(monkeypatch):
    """An import commits as little at a time as on DynamoDB, so a short file takes several steps."""
    monkeypatch.setattr(step, "LOCAL_ROWS", step.ROWS)


@pytest.fixture
def storage():
    return MemoryStorage()


@pytest.fixture
def model():
    return HashingModel()


@pytest.fixture
def clock():
    return FakeClock()


@pytest.fixture
def memory(storage, model, clock):
    """It makes its tables on first use."""
    return local_memory(storage, model, clock)[0]


@pytest.fixture
def app(storage, model, clock):
    return LocalApp(storage, model, clock=clock)
