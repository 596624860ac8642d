import re
import shutil
import threading
from contextlib import ExitStack

import pytest

from tests.manual import ROOT, sample
from wamp_py.native.static_server import static_server

LEFT_BY_A_RUN = shutil.ignore_patterns("agent-memory", "node_modules", "dist", "site", "*.whl")


@pytest.fixture
def example(site, tmp_path):
    """`example(name)` is a copy of it, with the built folder where its README puts it."""

    def copy(name):
        folder = shutil.copytree(ROOT / "examples" / name, tmp_path / name, ignore=LEFT_BY_A_RUN)
        commands = sample(f"examples/{name}/README.md", "sh")
        shutil.copytree(site, folder / re.search(r"wamp-py build (\S+)", commands)[1])
        if "npm install" in commands:  # tests/docs checks that the versions are the same.
            (folder / "node_modules").symlink_to(ROOT / "node_modules")
        return folder

    return copy


@pytest.fixture
def publish():
    """`publish(folder)` gives the URL at which the server of `wamp-py serve` has it."""
    with ExitStack() as stack:

        def start(folder):
            server = stack.enter_context(static_server(folder, 0))
            threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
            stack.callback(server.shutdown)
            return f"http://127.0.0.1:{server.server_port}/"

        yield start
