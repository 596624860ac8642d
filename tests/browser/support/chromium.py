"""A real Chromium on a profile that outlives it."""

import contextlib
import os
import runpy
import signal
from pathlib import Path
from types import SimpleNamespace

ROOT = Path(__file__).parents[3]
CONFIG = SimpleNamespace(**runpy.run_path(str(ROOT / "playwright.config.py")))


class Chromium:
    """`options` go to Playwright's launch_persistent_context. `errors` gathers what pages throw."""

    def __init__(self, playwright, profile, *, webmcp=True, args=(), **options):
        self._playwright = playwright
        self.profile = profile
        self._options = {**CONFIG.launch_options(webmcp=webmcp, args=tuple(args)), **options}
        self.errors = []
        self.start()

    def start(self):
        self.context = self._playwright.chromium.launch_persistent_context(
            self.profile, **self._options
        )
        self.context.set_default_timeout(CONFIG.TIMEOUT_MS)
        self.context.on("weberror", lambda event: self.errors.append(event.error.message))

    def close(self):
        self.context.close()

    def restart(self):
        self.close()
        self.start()

    def crash(self):
        """SIGKILL for each process of this browser, with no chance to flush anything."""
        processes = self.cdp().send("SystemInfo.getProcessInfo")["processInfo"]
        with self.context.expect_event("close"):
            for process in sorted(processes, key=lambda process: process["type"] != "browser"):
                with contextlib.suppress(ProcessLookupError):
                    os.kill(process["id"], signal.SIGKILL)

    def open(self, url, *, shared=True):
        """Without `shared` the page has no SharedWorker, and so an engine of its own."""
        page = self.context.new_page()
        if not shared:
            page.add_init_script("delete window.SharedWorker")
        page.goto(url)
        return page

    def cdp(self):
        """A session with the browser itself, which also sees shared workers."""
        return self.context.browser.new_browser_cdp_session()

    def shared_workers(self):
        targets = self.cdp().send("Target.getTargets")["targetInfos"]
        return [target for target in targets if target["type"] == "shared_worker"]

    def kill_shared_workers(self):
        for worker in self.shared_workers():
            self.cdp().send("Target.closeTarget", {"targetId": worker["targetId"]})
