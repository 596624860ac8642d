"""One window of WebKitGTK's MiniBrowser, on a display of its own.

Under WebDriver that browser keeps nothing on disk, so a restart would prove nothing. It runs as
it does for a person instead: a script in the page takes commands from the host, and xdotool clicks.
"""

import itertools
import json
import os
import shutil
import signal
import subprocess
import time
import uuid
from contextlib import ExitStack, suppress
from pathlib import Path
from urllib.parse import unquote

from tests.browser.support.pages import wait_until

_INSTALLED = sorted(Path("/usr/lib").glob("*/webkit2gtk-4.1/MiniBrowser"))
WEBKIT = os.environ.get("WEBKIT") or (_INSTALLED[0] if _INSTALLED else None)
HAS_WEBKIT = all([WEBKIT, shutil.which("Xvfb"), shutil.which("xdotool")])

OBEY = """const folder = new URL(".", import.meta.url).href;
addEventListener("mousemove", ({ screenX, screenY, clientX, clientY }) => {
  window.corner = [screenX - clientX, screenY - clientY];
});
for (let number = 0; ; number += 1) {
  while (!(await fetch(`${folder}${number}.js`)).ok) await new Promise((go) => setTimeout(go, 25));
  const reply = await import(`${folder}${number}.js`)
    .then((command) => command.default())
    .then((value) => ({ value: value ?? null }), (error) => ({ error: String(error) }));
  await fetch(`${folder}${number}/${encodeURIComponent(JSON.stringify(reply))}`);
}"""


class WebKit:
    """Shows a new page of `host` with the script tag. Its methods are those of `Firefox`."""

    def __init__(self, profile, host):
        self._profile, self._host, self._numbers = profile, host, itertools.count()
        self._folder = f"/commands/{uuid.uuid4().hex}/"

    def __enter__(self):
        script = self._host.add(f"{self._folder}obey.js", OBEY)
        url = self._host.page(f'<script type="module" src="{script}"></script>')
        with ExitStack() as stack:
            display = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x900x24", "-nolisten", "tcp"]
            number = _start(stack, display, stdout=subprocess.PIPE).stdout.readline()
            homes = {f"XDG_{kind}_HOME": str(self._profile / kind) for kind in ("DATA", "CACHE")}
            self._environment = {**os.environ, **homes, "DISPLAY": f":{int(number)}"}
            _start(stack, [WEBKIT, "--geometry=1200x800", url], env=self._environment)
            self.evaluate("() => true")
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def evaluate(self, function, argument=None):
        path = f"{self._folder}{next(self._numbers)}"
        self._host.add(f"{path}.js", f"export default () => ({function})({json.dumps(argument)})")

        def answered():
            return [asked for asked, _ in self._host.requests if asked.startswith(f"{path}/")]

        reply = json.loads(unquote(wait_until(self, answered)[0].removeprefix(f"{path}/")))
        assert "error" not in reply, reply
        return reply["value"]

    def wait_for_timeout(self, milliseconds):
        time.sleep(milliseconds / 1000)

    def click(self, x, y):
        def find_corner():
            self._xdotool("mousemove", 600, 400, "mousemove", 601, 401)
            return self.evaluate("() => window.corner")

        left, top = wait_until(self, find_corner)
        self._xdotool("mousemove", round(left + x), round(top + y), "click", 1)

    def _xdotool(self, *words):
        subprocess.run(["xdotool", *map(str, words)], env=self._environment, check=True)


def _start(stack, command, **options):
    """A process that ends, with its children, when `stack` closes."""
    process = stack.enter_context(
        subprocess.Popen(command, stderr=subprocess.DEVNULL, start_new_session=True, **options)
    )

    def end():
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGTERM)

    stack.callback(end)
    return process
