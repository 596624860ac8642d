"""`wamp-py hub` in a process of its own."""

import re
import subprocess
import sys
import uuid

import httpx2


class RunningHub:
    def __init__(self, db, *options, port=0):
        self.db, self._options = db, options
        self.start(port)

    def start(self, port=None, *options):
        words = ["hub", "--db", self.db, "--port", self.port if port is None else port]
        self.process = subprocess.Popen(
            [sys.executable, "-m", "wamp_py", *map(str, [*words, *self._options, *options])],
            stdout=subprocess.PIPE,
            text=True,
        )
        first = self.process.stdout.readline()
        found = re.search(r"(http://127\.0\.0\.1:(\d+))/#token=(\S+)$", first)
        self.url, self.origin, self.port, self.token = found[0], found[1], found[2], found[3]
        self.agents_token = self.process.stdout.readline().split()[-1]
        self.mcp = f"{self.origin}/mcp"

    def close(self):
        self.process.terminate()
        try:
            self.process.communicate(timeout=30)
        finally:
            self.process.kill()

    def http(self, method, path, token=None, headers=None, **options):
        headers = {"Authorization": f"Bearer {token}"} | (headers or {}) if token else headers
        return httpx2.request(
            method, self.origin + path, headers=headers, trust_env=False, timeout=60, **options
        )

    def request(self, method, **params):
        """As the page asks."""
        message = {"id": uuid.uuid4().hex, "method": method, "params": params}
        path = f"/api/{method if method.startswith('hub.') else 'call'}"
        reply = self.http("POST", path, self.token, json=message).json()
        assert "result" in reply, reply
        return reply["result"]
