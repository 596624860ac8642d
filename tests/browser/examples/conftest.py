import re
import shutil
import tarfile
import threading
from contextlib import ExitStack

import pytest

from scripts.release import write_npm_package
from tests.manual import ROOT, sample
from wamp_py.native.static_server import static_server

LEFT_BY_A_RUN = shutil.ignore_patterns("agent-memory", "node_modules", "dist", "site", "*.whl")


def install(modules, package):
    """Our package, and links to the checkout's. tests/docs checks that their versions fit."""
    (modules / ".bin").mkdir(parents=True)
    theirs = ROOT / "node_modules"
    for path in [*theirs.glob("[!.]*"), *theirs.glob(".bin/*")]:
        (modules / path.relative_to(theirs)).symlink_to(path)
    if package:
        with tarfile.open(package) as archive:
            archive.extractall(modules, filter="data")
        (modules / "package").rename(modules / "wamp-py")
        (modules / ".bin/wamp-py").symlink_to("../wamp-py/cli.js")


@pytest.fixture
def example(site, tmp_path):
    """`example(name)` is a copy of it, with the built folder where its README puts it."""

    def copy(name):
        folder = shutil.copytree(ROOT / "examples" / name, tmp_path / name, ignore=LEFT_BY_A_RUN)
        commands = sample(f"examples/{name}/README.md", "sh")
        if built := re.search(r"wamp-py build (\S+)", commands):
            shutil.copytree(site, folder / built[1])
        if "npm install" in commands:
            install(folder / "node_modules", None if built else write_npm_package(site, tmp_path))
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
