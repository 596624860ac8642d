"""How much memory processes hold, on Linux."""

import re
from pathlib import Path


def megabytes(process="self", *, peak=False):
    """Resident now, or at the most so far."""
    status = Path(f"/proc/{process}/status").read_text()
    return int(re.search(rf"{'VmHWM' if peak else 'VmRSS'}:\s+(\d+)", status)[1]) * 1024 / 1e6


def worker_megabytes(browser, *, peak=False):
    """The worker's process is the largest renderer. `browser` is a DevTools session."""
    processes = browser.send("SystemInfo.getProcessInfo")["processInfo"]
    return max(megabytes(each["id"], peak=peak) for each in processes if each["type"] == "renderer")
