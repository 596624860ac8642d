import json
import subprocess
from pathlib import Path

import pytest


class MemCode:
    """memcode.js, on loopback."""

    def __init__(self, process):
        self._process = process
        self.port = int(process.stdout.readline())

    def set(self, **settings):
        """Changes its settings, and gives the requests that it has had since the last call."""
        print(json.dumps(settings), file=self._process.stdin, flush=True)
        return json.loads(self._process.stdout.readline())

    def requests(self, route):
        return [request for request in self.set() if request["path"].endswith(route)]

    @property
    def browser_options(self):
        """The product's host is fixed, so the browser resolves it here, and no other name."""
        rules = [f"MAP {name} 127.0.0.1:{self.port}" for name in ("*.memcode.in", "stand-in.test")]
        rules += ["MAP * ~NOTFOUND", "EXCLUDE 127.0.0.1"]
        resolver = f"--host-resolver-rules={', '.join(rules)}"
        return ["--no-proxy-server", "--ignore-certificate-errors", resolver]

    def check_mapped_in(self, chromium):
        """Fails before anything is sent, should the browser have ignored those options."""
        page = chromium.open("https://stand-in.test/health")
        assert page.inner_text("body") == "stand-in"
        page.close()


@pytest.fixture(scope="module")
def memcode(tmp_path_factory):
    folder = tmp_path_factory.mktemp("memcode")
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    self_signed = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=stand-in.test"]
    subprocess.run(
        ["openssl", *self_signed, "-keyout", key, "-out", certificate],
        check=True,
        capture_output=True,
    )
    command = ["node", Path(__file__).with_name("memcode.js"), key, certificate]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as node:
        yield MemCode(node)
