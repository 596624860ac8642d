"""`wamp-py sync`, as a person runs it."""

import asyncio
import shutil
import subprocess
import sys
import time
from contextlib import closing

import pytest

from tests.sync.commands import Computer
from tests.sync.rclone import PASSWORD, USER, serving
from wamp_py.native.backend.backend import Backend
from wamp_py.native.cli import main
from wamp_py.native.sqlite import SqliteStorage
from wamp_py.native.vault import SqliteVault
from wamp_py.sync.link import Link, Target
from wamp_py.sync.saved import Membership

pytestmark = pytest.mark.slow


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)


def test_two_computers_and_a_copy_share_a_folder(tmp_path):
    laptop, desk, copy = (Computer(tmp_path / f"{name}.db") for name in ("laptop", "desk", "copy"))
    laptop.record("From the laptop", "A secret")
    link = laptop.sync("start", tmp_path / "folder")[-1]
    (tmp_path / "folder").rename(tmp_path / "moved")

    assert "holds nothing" in desk.attempt("join", link).stderr
    joined = desk.sync("join", "-", "--folder", tmp_path / "moved", input=link)
    assert joined == ["Sent 0, received 2."]
    shutil.copy(desk.db, copy.db)
    copy.erase("A secret")
    assert "Waiting to be sent: 1" in copy.sync("status")
    assert copy.sync() == ["Sent 1, received 0."]
    desk.sync()

    assert desk.texts() == ["From the laptop"]
    assert b"A secret" not in desk.db.read_bytes()
    assert "Devices: 3" in desk.sync("status")
    desk.sync("stop")
    assert "not linked" in desk.attempt().stderr


def test_the_link_carries_the_password_and_aws_credentials_only_when_asked(tmp_path):
    with serving("webdav", tmp_path) as server:
        first = Computer(tmp_path / "1.db", WAMP_PY_SYNC_PASSWORD=PASSWORD)
        assert Link.parse(first.sync("start", server.target.address)[-1]).target == server.target

    with serving("s3", tmp_path) as server:
        third = Computer(tmp_path / "3.db", AWS_ACCESS_KEY_ID=USER, AWS_SECRET_ACCESS_KEY=PASSWORD)
        fourth = Computer(tmp_path / "4.db")
        third.record("Through S3")
        link = third.sync("start", server.target.with_user("").address)[-1]
        assert not Link.parse(link).target.password
        assert "no credentials" in fourth.attempt("join", link).stderr
        fourth.sync("join", third.sync("link", "--with-credentials")[-1])
        assert fourth.texts() == ["Through S3"]


def test_it_runs_by_itself_in_a_watch_and_in_the_mcp_server(tmp_path):
    laptop, desk = Computer(tmp_path / "laptop.db"), Computer(tmp_path / "desk.db")
    desk.sync("join", laptop.sync("start", tmp_path / "folder")[-1])

    with laptop.running("sync", "--watch") as watch, desk.running("mcp") as server:
        try:
            assert watch.stdout.readline() == "Sent 0, received 0.\n"
            laptop.record("Written by another process")
            eventually(lambda: desk.texts() == ["Written by another process"])
        finally:
            watch.kill()
            server.kill()


def test_joining_again_does_not_move_a_device_to_an_empty_folder(tmp_path):
    laptop = Computer(tmp_path / "laptop.db")
    link = laptop.sync("start", tmp_path / "folder")[-1]
    assert "holds nothing" in laptop.attempt("join", link, "--folder", tmp_path / "typo").stderr
    assert not (tmp_path / "typo").exists()

    (tmp_path / "folder").rename(tmp_path / "moved")
    assert "moved or deleted" in laptop.attempt().stderr
    assert not (tmp_path / "folder").exists()
    laptop.sync("join", "--folder", tmp_path / "moved", link)  # an option may come before the link
    assert "holds nothing" in laptop.attempt("join", link).stderr
    shutil.rmtree(tmp_path / "moved")
    laptop.sync("join", link, "--folder", tmp_path / "moved")
    assert list((tmp_path / "moved").rglob("*.wamp"))


@pytest.mark.parametrize("kind", ["webdav", "s3"])
def test_a_device_and_a_recovery_code_outlive_their_credentials(kind, tmp_path):
    new = {"WAMP_PY_SYNC_PASSWORD": PASSWORD, "AWS_ACCESS_KEY_ID": USER}
    laptop, desk = Computer(tmp_path / "laptop.db", **new), Computer(tmp_path / "desk.db", **new)
    with serving(kind, tmp_path) as server:
        laptop.record("Kept")
        link = Link.parse(laptop.sync("start", server.target.address)[-1])
        lapsed = Target(link.target.address, "old").with_user("old" if kind == "s3" else USER)
        code = Link(lapsed, link.key).text()
        assert "refused the credentials" in desk.attempt("join", code).stderr
        assert desk.sync("join", code, "--with-credentials") == ["Sent 0, received 1."]

        with closing(SqliteStorage(laptop.db)) as file:
            asyncio.run(Membership(code).save(SqliteVault(file), "own"))
        assert "refused the credentials" in laptop.attempt().stderr
        laptop.sync("password")
        assert "refused" not in str(laptop.sync("status"))
        laptop.sync()


@pytest.mark.parametrize(("end", "said"), [("stop", "not linked"), ("delete", "has been deleted")])
def test_a_watch_says_why_it_runs_no_rounds(end, said, tmp_path):
    laptop = Computer(tmp_path / "laptop.db")
    laptop.sync("start", tmp_path / "folder")
    laptop.sync("pause")
    with laptop.running("sync", "--watch", stderr=subprocess.PIPE) as watch:
        try:
            assert "paused" in watch.stderr.readline()
            laptop.sync("stop") if end == "stop" else laptop.db.unlink()
            assert said in watch.communicate(timeout=60)[1] and watch.returncode == 1
        finally:
            watch.kill()


LINK = Link.new(Target("/nowhere")).text("https://site.example/memory/")


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["join", "https://site.example/"], "not a sync link"),
        (["join", LINK[:-3]], "cut short"),
        (["join", LINK[:60] + LINK[61:]], "cut short or mistyped"),
        (["join", LINK.replace("sync=1.", "sync=2.")], "newer wamp-py"),
        (["start"], "sync start TARGET"),
        (["start", "webdav://me:secret@localhost/"], "WAMP_PY_SYNC_PASSWORD"),
        (["start", "folder", "--db", "dynamodb://localhost:1"], "shared already"),
        (["start", "webdav:/localhost/memory"], 'Write "://"'),
        (["--folder", "elsewhere"], "join LINK --folder"),
        ([], "no memory at"),
    ],
)
def test_bad_input_is_named_and_makes_no_store(words, said, tmp_path, capsys):
    assert main(["sync", "--db", str(tmp_path / "memory.db"), *words]) == 1
    assert said in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


def test_a_link_survives_being_wrapped_in_a_mail():
    assert Link.parse(f" <{LINK[:50]}\n {LINK[50:]}>\n") == Link.parse(LINK)


def test_a_store_without_a_link_loads_no_sync_code():
    script = """
import asyncio, sys
from tests.support import LocalApp

async def main():
    app = LocalApp()
    app.store.sync_platform = object
    for route in ("store.ready", "privacy.health", "privacy.show", "store.erase"):
        await app.request(route)
    await asyncio.sleep(0.1)
    print([name for name in sys.modules if ".sync" in name and "wamp_py" in name])

asyncio.run(main())
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


def test_an_erasure_that_waits_for_a_new_link_is_not_sent_there_unasked(tmp_path):
    async def erase_all():
        """As the hub does, though the entries stay."""
        async with (
            await Backend.open(phone.db, needs_model=False) as backend,
            backend.store.syncing.erasing(everywhere=True, keeps_unsent=True),
        ):
            pass

    laptop, phone = Computer(tmp_path / "laptop.db"), Computer(tmp_path / "phone.db")
    laptop.record("Old")
    phone.sync("join", input=laptop.sync("start", tmp_path / "target")[-1])
    link = laptop.sync("new-key")[-1]
    assert "retired" in phone.attempt().stderr
    asyncio.run(erase_all())
    assert "has yet to erase the other devices" in phone.sync("status")[1]

    assert "Add --yes" in phone.attempt("join", input=link).stderr
    assert laptop.sync() == ["Sent 0, received 0."]
    assert "left sync" in phone.sync("join", "--yes", input=link)[0]
    laptop.sync()
    assert laptop.texts() == []
