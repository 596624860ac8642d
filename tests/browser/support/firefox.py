"""One tab of a stock Firefox, over WebDriver BiDi. Playwright drives only its own build."""

import itertools
import json
import os
import shutil
import subprocess
import time

from websocket import create_connection

from tests.browser.support.chromium import CONFIG
from tests.browser.support.pages import wait_until

FIREFOX = os.environ.get("FIREFOX") or shutil.which("firefox") or shutil.which("firefox-esr")


class Firefox:
    """Has the two methods of Playwright's Page that `call_tool` and `wait_until` need."""

    def __init__(self, profile, url):
        self._profile, self._url, self._ids = profile, url, itertools.count()

    def __enter__(self):
        address = self._profile / "WebDriverBiDiServer.json"
        address.unlink(missing_ok=True)
        command = [FIREFOX, "--headless", "--profile", self._profile, "--remote-debugging-port=0"]
        self._process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
        try:
            server = json.loads(wait_until(self, lambda: address.exists() and address.read_text()))
            self._socket = create_connection(
                f"ws://127.0.0.1:{server['ws_port']}/session",
                timeout=CONFIG.TIMEOUT_MS / 1000,
                suppress_origin=True,
            )
            self._send("session.new", capabilities={})
            self._tab = self._send("browsingContext.create", type="tab")["context"]
            self._send(
                "browsingContext.navigate", context=self._tab, url=self._url, wait="complete"
            )
        except BaseException:
            self._process.kill()
            raise
        return self

    def __exit__(self, *_):
        try:
            self._send("browser.close")
            self._process.wait(CONFIG.TIMEOUT_MS / 1000)
        finally:
            self._socket.close()
            self._process.kill()

    def evaluate(self, function, argument=None):
        call = f"({function})({json.dumps(argument)})"
        reply = self._send(
            "script.evaluate",
            expression=f"Promise.resolve({call}).then((value) => JSON.stringify(value ?? null))",
            target={"context": self._tab},
            awaitPromise=True,
        )
        assert reply["type"] == "success", reply
        return json.loads(reply["result"]["value"])

    def wait_for_timeout(self, milliseconds):
        time.sleep(milliseconds / 1000)

    def click(self, x, y):
        steps = [
            {"type": "pointerMove", "x": round(x), "y": round(y)},
            {"type": "pointerDown", "button": 0},
            {"type": "pointerUp", "button": 0},
        ]
        mouse = {"type": "pointer", "id": "mouse", "actions": steps}
        self._send("input.performActions", context=self._tab, actions=[mouse])

    def _send(self, method, **params):
        number = next(self._ids)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (reply := json.loads(self._socket.recv())).get("id") != number:
            pass
        assert reply["type"] == "success", reply
        return reply["result"]
