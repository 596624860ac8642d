"""Real WebDAV and S3 servers on loopback, both from rclone."""

import os
import re
import shutil
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest

from wamp_py.sync.link import Target

USER, PASSWORD = "someone", "an awkward/pass+word"
INSTALLED = Path(__file__).parents[2] / ".venv/rclone/bin/rclone"  # by .ci/rclone


def program():
    found = os.environ.get("RCLONE") or shutil.which(INSTALLED) or shutil.which("rclone")
    if not found:
        pytest.fail("These tests need rclone 1.65 or later. Run `make rclone`, or set RCLONE.")
    return found


@contextmanager
def serving(kind, root, *flags, anonymous=False):
    """`kind` is "webdav" or "s3". S3 checks signatures, and has the bucket "memory".

    rclone caches listings, so write to `files` only before the first request. Without the cache
    (`--dir-cache-time 0s`) it spins and deadlocks.
    """
    files, log = root / "files", root / f"{time.time_ns()}.log"
    (files / "memory").mkdir(parents=True, exist_ok=True)
    keys = {
        "webdav": ["--user", USER, "--pass", PASSWORD],
        "s3": ["--auth-key", f"{USER},{PASSWORD}"],
    }
    command = [program(), "serve", kind, files, "--addr", "127.0.0.1:0", "--config", os.devnull]
    command += [*flags, *([] if anonymous else keys[kind])]
    with log.open("w") as output, subprocess.Popen(command, stderr=output) as server:
        try:
            while not (started := re.search(r"http://(127\.0\.0\.1:\d+)", log.read_text())):
                assert server.poll() is None, log.read_text()
                time.sleep(0.05)
            host = started[1]
            addresses = {
                "webdav": f"webdav://{host}/memory/my%20notes/été",
                "s3": f"s3://memory/my%20notes/été?endpoint=http://{host}&region=auto",
            }
            target = Target(addresses[kind], "" if anonymous else PASSWORD)
            target = target if anonymous else target.with_user(USER)
            yield SimpleNamespace(host=host, target=target, files=files / "memory")
        finally:
            server.kill()
