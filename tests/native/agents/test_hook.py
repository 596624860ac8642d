"""`wamp-py hook` as a process: alone, beside a server, and when things are wrong."""

import json
import os
import signal
import sqlite3
import stat
import subprocess
import sys
import time
from contextlib import closing

import pytest

from tests.native.agents.events import event
from tests.native.repositories import repository
from wamp_py.native.hooks.folder import last_fault

pytestmark = pytest.mark.usefixtures("models", "home")

PROMPT = "The build needs the flag --legacy-peer-deps, or npm install fails with ERESOLVE"


@pytest.fixture
def db(tmp_path):
    return tmp_path / "default.db"


@pytest.fixture
def shop(tmp_path):
    return repository(tmp_path / "shop", "https://ada:s3cret@example.org/acme/shop.git")


def hook(sent, *options):
    """What it printed, and whether it opened the store itself."""
    command = [sys.executable, "-X", "importtime", "-m", "wamp_py", "hook", *map(str, options)]
    done = subprocess.run(command, input=sent, capture_output=True, timeout=60)
    assert done.returncode == 0
    return done.stdout and json.loads(done.stdout)["hookSpecificOutput"], b"numpy" in done.stderr


@pytest.mark.slow
def test_it_answers_alone_and_through_a_server_and_after_that_is_killed(db, shop):
    assert hook(event("codex", "prompt", shop, prompt=PROMPT)) == (b"", True)

    def ask(session):
        asking = event("claude-code", "prompt", shop / "src", session, "npm install gives ERESOLVE")
        added, is_alone = hook(asking)
        assert added["hookEventName"] == "UserPromptSubmit" and PROMPT in added["additionalContext"]
        return is_alone

    with subprocess.Popen(
        [sys.executable, "-m", "wamp_py", "mcp"], stdin=subprocess.PIPE
    ) as server:
        try:
            while not (links := list(db.parent.glob("*.hooks/*.socket"))):
                assert server.poll() is None
                time.sleep(0.05)
            address = links[0].resolve()
            for folder in (links[0].parent, address.parent):
                assert stat.S_IMODE(folder.stat().st_mode) == 0o700
            assert not ask("two")
            with closing(sqlite3.connect(db)) as other:
                other.execute("BEGIN EXCLUSIVE")  # or it might stop while it holds the store's lock
                server.send_signal(signal.SIGSTOP)
                os.waitpid(server.pid, os.WUNTRACED)
            assert ask("three")
        finally:
            server.kill()
    assert ask("four")
    assert not links[0].is_symlink() and not address.parent.exists()
    assert last_fault(str(db)) is None and b"s3cret" not in db.read_bytes()


def test_a_prompt_that_cannot_be_stored_still_gets_its_context(db, shop):
    hook(event("codex", "prompt", shop, prompt=PROMPT))
    log = "Compiling\n" * 100_000 + "npm install fails with ERESOLVE and wants --legacy-peer-deps"
    added, _ = hook(event("claude-code", "prompt", shop, "two", log))
    assert PROMPT in added["additionalContext"]
    assert "the limit is 1,000,000" in last_fault(str(db))[1]


def test_a_repository_that_is_kept_out_leaves_no_trace(db, shop):
    (shop / ".wamp-py-ignore").touch()
    assert hook(event("codex", "prompt", shop / "src", prompt=PROMPT))[0] == b""
    assert list(db.parent.glob("default*")) == []


@pytest.mark.parametrize(
    ("sent", "options", "cause"),
    [
        (b"", [], "not a JSON object"),
        (b"\xff[", [], "not a JSON object"),
        (b'{"hook_event_name": "Stop", "session_id": "a", "cwd": 1}', [], "no cwd"),
        (b" " * (2**24 + 1), [], "larger than 16 MB"),
        (b"{}", ["--from-a-later-version"], "command line"),
        (event("codex", "reply", "/", reply="Done"), [], "not a wamp-py store"),
    ],
    ids=range(6),
)
def test_whatever_is_wrong_it_exits_0_and_leaves_the_cause(db, sent, options, cause):
    db.write_text("Notes, and no database at all")
    assert hook(sent, *options)[0] == b""
    assert cause in last_fault(str(db))[1]


def test_it_gives_up_in_time(db):
    script = "from wamp_py.native.cli import hook; hook.DEADLINE_SECONDS = 0.5; hook.main([])"
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE) as waiting:
        assert waiting.wait(60) == 0
    assert "gave up" in last_fault(str(db))[1]
