"""What browser tests and benchmarks share: a host, a browser, and an agent's view of a page."""

from tests.browser.support.agent import Agent
from tests.browser.support.chromium import CONFIG, ROOT, Chromium
from tests.browser.support.host import HANG_UP, STRICT_CSP, StaticHost
from tests.browser.support.pages import (
    all_entries,
    all_texts,
    axe_violations,
    call_tool,
    press_to_close,
    wait_for_model,
    wait_until,
)

__all__ = [
    "CONFIG",
    "HANG_UP",
    "ROOT",
    "STRICT_CSP",
    "Agent",
    "Chromium",
    "StaticHost",
    "all_entries",
    "all_texts",
    "axe_violations",
    "call_tool",
    "press_to_close",
    "wait_for_model",
    "wait_until",
]
