"""Fixtures for tests in a real browser. The `module_` ones let a file share one engine."""

from contextlib import ExitStack, closing, contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.support import CONFIG, Chromium, StaticHost
from wamp_py.builder.site import build_site

expect.set_options(timeout=CONFIG.TIMEOUT_MS)

# Most engines here live for seconds, so optimising all but their hottest code costs more than it
# saves. The benchmarks run without this.
OPTIMISE_LATER = "--js-flags=--wasm-tiering-budget=200000000"


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The built folder. Copy it before changing it."""
    folder = tmp_path_factory.mktemp("site")
    build_site(folder)
    return folder


@pytest.fixture(scope="module")
def playwright():
    """Not for the session: while it runs, `asyncio.run` cannot, and other tests need that."""
    with sync_playwright() as running:
        yield running


@contextmanager
def _closing_all(make):
    with ExitStack() as stack:
        yield lambda *args, **options: stack.enter_context(closing(make(*args, **options)))


def _serving(site):
    return _closing_all(lambda folder=site, **options: StaticHost(folder, **options))


def _launching(playwright, folders):
    def launch(profile=None, args=(), **options):
        profile = profile or folders.mktemp("profile")
        return Chromium(playwright, profile, args=[OPTIMISE_LATER, *args], **options)

    return _closing_all(launch)


@pytest.fixture
def serve(site):
    """`serve(folder=site, csp=STRICT_CSP, headers=None)` starts a StaticHost: a new origin."""
    with _serving(site) as start:
        yield start


@pytest.fixture(scope="module")
def module_serve(site):
    with _serving(site) as start:
        yield start


@pytest.fixture
def launch(playwright, tmp_path_factory):
    """`launch(profile=None, webmcp=True, args=(), **playwright_options)` starts a Chromium."""
    with _launching(playwright, tmp_path_factory) as start:
        yield start


@pytest.fixture(scope="module")
def module_launch(playwright, tmp_path_factory):
    with _launching(playwright, tmp_path_factory) as start:
        yield start


@pytest.fixture(scope="module")
def module_host(module_serve):
    return module_serve()


@pytest.fixture(scope="module")
def module_chromium(module_launch):
    return module_launch()


@pytest.fixture
def host(serve):
    """An origin of this test's own, and so an empty store and an engine not yet started."""
    return serve()


@pytest.fixture
def chromium(module_chromium):
    """The module's browser. The test's tabs are closed after it, and must not have thrown."""
    before = set(module_chromium.context.pages)
    module_chromium.errors.clear()
    yield module_chromium
    for page in set(module_chromium.context.pages) - before:
        page.close()
    assert module_chromium.errors == []
