"""Tests in a file share one engine, and each works in a space of its own."""

import uuid

import pytest

from tests.browser.panel.driver import Interface


@pytest.fixture
def site_page(module_host, chromium):
    """`site_page(body, **data)` opens a plain page whose open space is new."""
    blank = module_host.page(head="")

    def open_page(body="", **options):
        page = chromium.open(blank)
        page.evaluate("localStorage.clear()")
        page.goto(module_host.page(body, space=f"space-{uuid.uuid4().hex[:8]}", **options))
        return page

    return open_page


@pytest.fixture
def panel(site_page):
    return Interface(site_page()).open_panel()
