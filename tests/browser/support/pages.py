"""Small things to ask of a page."""

import time

from playwright.sync_api import Error

from tests.browser.support.chromium import CONFIG, ROOT
from tests.browser.support.wamp import press


def call_tool(page, name, space=None, **arguments):
    """A tool's result, through `window.wampPy`."""
    script = "([name, args, space]) => wampPy.callTool(name, args, space ? { space } : undefined)"
    return page.evaluate(script, [name, arguments, space])


def all_entries(page, space=None):
    """Every entry of a space, newest first."""
    entries, cursor = [], None
    while True:
        result = call_tool(page, "list_lore", space, limit=100, cursor=cursor)
        assert result["ok"], result
        entries += result["entries"]
        if not (cursor := result.get("cursor")):
            return entries


def all_texts(page, space=None):
    return [entry["text"] for entry in all_entries(page, space)]


def wait_until(page, condition):
    """Polls `condition()` for a true value. `wait_for_function` needs eval, which the CSP bars."""
    deadline = time.monotonic() + CONFIG.TIMEOUT_MS / 1000
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        page.wait_for_timeout(25)  # Also lets Playwright deliver its events.
    return value


def press_to_close(window, name):
    """Clicks a button that closes its own window, and waits until it has."""
    with window.expect_event("close"):
        try:
            press(window, name)
        except Error as error:
            # The window can be gone before the browser has confirmed the click.
            if not (window.is_closed() and "performing click action" in error.message):
                raise


def wait_for_model(page, space=None):
    """Until recall goes by meaning, with a vector for every entry."""

    def by_meaning():
        result = call_tool(page, "recall_lore", space, query="anything")
        assert result["ok"], result
        return "degraded" not in result

    wait_until(page, by_meaning)


def axe_violations(page):
    """Each accessibility rule that the page breaks, with where."""
    page.evaluate((ROOT / "node_modules/axe-core/axe.min.js").read_text() + ";undefined")
    violations = page.evaluate("async () => (await axe.run({ preload: false })).violations")
    return [
        f"{violation['id']}: {node['target']}: {node['failureSummary']}"
        for violation in violations
        for node in violation["nodes"]
    ]
