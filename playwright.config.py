"""Which browser the tests and benchmarks drive, and how it is started."""

import os
import shutil
from pathlib import Path

NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
MAC_CHROME = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"

QUIET_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
WEBMCP_FLAG = "--enable-features=WebMCP"
# Generous, because tests share their machine. They wait on conditions, so it costs nothing.
TIMEOUT_MS = 90_000


def find_chromium() -> str:
    """The browser named by CHROMIUM, or else the first one on PATH."""
    if chosen := os.environ.get("CHROMIUM"):
        return chosen
    if found := next(filter(None, map(shutil.which, NAMES)), None):
        return found
    if Path(MAC_CHROME).exists():
        return MAC_CHROME
    raise FileNotFoundError(
        "No Chromium was found. Install it (Debian: apt-get install chromium), "
        "or set CHROMIUM to its path."
    )


def launch_options(*, webmcp: bool = True, args: tuple[str, ...] = ()) -> dict[str, object]:
    return {
        "executable_path": find_chromium(),
        "headless": not os.environ.get("HEADED"),
        "args": [*QUIET_FLAGS, *([WEBMCP_FLAG] if webmcp else []), *args],
    }
