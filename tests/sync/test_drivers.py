"""Each driver against a real folder or server, and what it says when that refuses."""

import errno
import os
import socket
import time
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial
from urllib.parse import parse_qs, urlsplit

import boto3
import botocore.config
import pytest

from tests.sync.rclone import serving
from wamp_py.errors import InvalidInput, NotAvailable, NotFound, PermissionDenied, StorageFull
from wamp_py.native.sync.platform import NativePlatform
from wamp_py.sync.drivers import http, s3
from wamp_py.sync.link import Target
from wamp_py.sync.ports import Reply
from wamp_py.sync.targets import host_of, target_from, web_driver

AWS_KEYS = {
    "aws_access_key_id": "KEY",
    "aws_secret_access_key": "se/cr+et",
    "aws_session_token": "to/ken",
}
CONTENT = bytes(range(256))


@asynccontextmanager
async def driver_for(target, tmp_path):
    (tmp_path / "memory.db").touch()
    platform = NativePlatform(tmp_path / "memory.db")
    try:
        yield platform.driver(target, "folder")
    finally:
        await platform.close()


@pytest.fixture(params=["webdav", "s3"])
def server(request, tmp_path):
    with serving(request.param, tmp_path) as running:
        yield running


async def keeps_files(driver):
    assert await driver.list() == {}
    assert await driver.get("one") is None
    await driver.put("one", CONTENT)
    await driver.put("two", b"2")
    assert await driver.list() == {"one": 256, "two": 1}
    assert await driver.get("one") == CONTENT
    await driver.delete("one")
    await driver.delete("one")
    assert await driver.list() == {"two": 1}


async def test_a_server_keeps_files_in_a_folder_that_was_missing(server, tmp_path):
    async with driver_for(server.target, tmp_path) as driver:
        await keeps_files(driver)
    assert (server.files / "my notes/été/folder/two").read_bytes() == b"2"


async def test_webdav_may_be_anonymous(tmp_path):
    with serving("webdav", tmp_path, anonymous=True) as server:
        async with driver_for(server.target, tmp_path) as driver:
            await keeps_files(driver)


async def test_a_long_listing_is_whole(server, tmp_path):
    (folder := server.files / "my notes/été/folder").mkdir(parents=True)
    for number in range(1100):
        (folder / f"{number:04d}").write_bytes(b"x")
    async with driver_for(server.target, tmp_path) as driver:
        assert len(await driver.list()) == 1100


async def test_a_wrong_password_is_named(server, tmp_path):
    async with driver_for(replace(server.target, password="wrong"), tmp_path) as driver:
        for attempt in (driver.list, lambda: driver.put("one", CONTENT)):
            with pytest.raises(PermissionDenied, match="refused the credentials"):
                await attempt()


@pytest.mark.parametrize("kind", ["webdav", "s3"])
async def test_a_read_only_server_is_named(kind, tmp_path, monkeypatch):
    monkeypatch.setattr(http, "RETRY_SECONDS", ())
    with serving(kind, tmp_path, "--read-only") as server:
        async with driver_for(server.target, tmp_path) as driver:
            with pytest.raises((PermissionDenied, NotAvailable), match="read-only"):
                await driver.put("one", CONTENT)


async def test_a_missing_bucket_is_named(tmp_path):
    with serving("s3", tmp_path) as server:
        address = server.target.address.replace("@memory", "@other")
        async with driver_for(replace(server.target, address=address), tmp_path) as driver:
            with pytest.raises(NotFound, match='no bucket named "other"'):
                await driver.list()


async def test_a_wrong_clock_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(s3.time, "gmtime", partial(time.gmtime, time.time() - 86_400))
    with serving("s3", tmp_path) as server:
        async with driver_for(server.target, tmp_path) as driver:
            with pytest.raises(NotAvailable, match="clock is wrong"):
                await driver.list()


async def test_a_server_that_is_down_is_named(tmp_path):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        target = Target(f"webdav://127.0.0.1:{unused.getsockname()[1]}/memory")
        async with driver_for(target, tmp_path) as driver:
            with pytest.raises(NotAvailable, match="No reply came from 127"):
                await driver.list()


async def test_requests_are_signed_as_the_aws_sdk_signs_them(monkeypatch):
    config = botocore.config.Config(signature_version="s3v4", s3={"addressing_style": "virtual"})
    client = boto3.client("s3", "eu-west-1", config=config, **AWS_KEYS)
    wanted = {"Bucket": "bucket", "Key": "my notes/folder/one"}
    theirs = urlsplit(client.generate_presigned_url("get_object", wanted, 900))
    moment = time.strptime(parse_qs(theirs.query)["X-Amz-Date"][0], "%Y%m%dT%H%M%SZ")
    monkeypatch.setattr(s3.time, "gmtime", lambda: moment)
    target = Target("s3://KEY@bucket/my%20notes?region=eu-west-1", "se/cr+et")
    replies = Scripted(Reply(200, b""))

    await s3.S3(target, "folder", replies, "to/ken").get("one")

    ours = urlsplit(replies.url)
    assert (ours[:3], parse_qs(ours.query)) == (theirs[:3], parse_qs(theirs.query))


class Scripted:
    """For the replies that rclone cannot be made to give."""

    meets_cors = False

    def __init__(self, *replies):
        self.replies, self.requests = list(replies), []

    async def send(self, method, url, headers, body):
        self.url = url
        self.requests.append((method, url, headers))
        if isinstance(reply := self.replies.pop(0), Exception):
            raise reply
        return reply


def webdav(*replies, path="dav"):
    transport = Scripted(*replies)
    return web_driver(Target(f"webdav://me@host.test/{path}", "pw"), "folder", transport), transport


def listing(*names, more="", **headers):
    rows = "".join(f"<response><href>/dav/folder/{name}</href></response>" for name in names)
    return Reply(207, f'<multistatus xmlns="DAV:">{rows}{more}</multistatus>'.encode(), headers)


async def test_a_listing_in_pages_is_whole_or_refused():
    second = '</dav/folder/?p=1>; rel="prev", </dav/folder/?p=2>; rel="next"'
    driver, transport = webdav(listing("a", link=second), listing("b"))
    assert (await driver.list()).keys() == {"a", "b"}
    assert transport.url == "https://host.test/dav/folder/?p=2"

    and_more = "<response><status>HTTP/1.1 507 Insufficient Storage</status></response>"
    for last in (listing("b", link=second), listing("b", more=and_more), Reply(404, b"")):
        with pytest.raises(NotAvailable):
            await webdav(listing("a", link=second), last)[0].list()


async def test_a_redirect_is_followed_and_another_host_gets_no_password():
    moved = [Reply(302, b"", {"location": to}) for to in ("/files/one", "https://cdn.test/x?k=1")]
    driver, transport = webdav(*moved, Reply(200, CONTENT))
    assert await driver.get("one") == CONTENT
    assert ["Authorization" in each[2] for each in transport.requests] == [True, True, False]


@pytest.mark.parametrize("to", ["/sign-in", "http://host.test/dav/folder/one"])
async def test_a_write_is_not_redirected_to_a_sign_in_page_or_to_plain_http(to):
    driver, transport = webdav(Reply(302, b"", {"location": to}), Reply(200, b"Sign in"))
    with pytest.raises(NotAvailable, match="redirects to"):
        await driver.put("one", CONTENT)
    assert len(transport.requests) == 1


async def test_retry_after_is_waited_for_or_ends_the_round(monkeypatch):
    pauses = []

    async def sleep(seconds):
        pauses.append(seconds)

    monkeypatch.setattr(http.asyncio, "sleep", sleep)
    await webdav(Reply(429, b"", {"retry-after": "7"}), listing())[0].list()
    assert pauses == [7]
    with pytest.raises(http.Busy, match="600 seconds"):
        await webdav(Reply(503, b"", {"retry-after": "600"}))[0].list()


async def test_iis_is_asked_for_the_file_as_it_is_stored():
    driver, transport = webdav(Reply(404, b""), Reply(200, CONTENT))
    assert await driver.get("one") == CONTENT
    assert transport.requests[-1][2]["Translate"] == "f"


async def test_deleting_skips_nextclouds_trash_unless_cors_forbids_the_header():
    done, refused = Reply(204, b""), http.CorsRefused("https://site.test")
    driver, transport = webdav(done, refused, done, done, path="remote.php/dav")
    transport.meets_cors = True
    for _ in range(3):
        await driver.delete("one")
    skips = ["X-NC-Skip-Trashbin" in each[2] for each in transport.requests]
    assert skips == [True, True, False, False]


@pytest.mark.parametrize(
    ("code", "message", "said"),
    [
        ("InvalidRegionName", "The region name 'eu' is not valid.", "not in the region"),
        ("AuthorizationQueryParametersError", "the region 'a' is wrong", "not in the region"),
        ("InvalidBucketName", "The specified bucket is not valid.", "as a bucket's name"),
        ("AccessDenied", "Request has expired", "clock is wrong"),
    ],
)
async def test_what_s3_refuses_is_named(code, message, said):
    error = f"<Error><Code>{code}</Code><Message>{message}</Message></Error>".encode()
    driver = web_driver(Target("s3://k@b/", "secret"), "folder", Scripted(Reply(400, error)))
    with pytest.raises((InvalidInput, NotAvailable), match=said):
        await driver.list()


async def test_a_folder_is_not_made_where_nothing_would_carry_it(tmp_path):
    async with driver_for(Target(str(tmp_path / "Dropbox/memory")), tmp_path) as driver:
        for attempt in (driver.list, lambda: driver.put("one", CONTENT)):
            with pytest.raises(NotFound, match=r"no folder .*Dropbox,"):
                await attempt()
    assert not (tmp_path / "Dropbox").exists()


async def test_a_file_that_icloud_has_evicted_is_named(tmp_path, monkeypatch):
    def refuse(_):
        raise OSError(errno.EDEADLK, os.strerror(errno.EDEADLK))

    monkeypatch.setattr(type(tmp_path), "read_bytes", refuse)
    async with driver_for(Target(str(tmp_path)), tmp_path) as driver:
        with pytest.raises(NotAvailable, match="Keep Downloaded"):
            await driver.get("one")


async def test_a_busy_server_is_asked_again_and_a_full_one_is_named(monkeypatch):
    monkeypatch.setattr(http, "RETRY_SECONDS", (0, 0))
    replies = Scripted(Reply(503, b""), Reply(507, b""))
    with pytest.raises(StorageFull, match="is full"):
        await web_driver(Target("webdav://localhost/"), "folder", replies).put("one", CONTENT)


@pytest.mark.parametrize("address", ["webdav://localhost/", "s3://k@b/?endpoint=localhost"])
async def test_a_sign_in_page_is_not_taken_for_an_empty_folder(address):
    replies = Scripted(Reply(200, b"<html><body>Sign in</body></html>"))
    with pytest.raises(NotAvailable, match="did not answer as"):
        await web_driver(Target(address, "secret"), "folder", replies).list()


async def test_a_folder_keeps_files_and_clears_what_a_kill_left(tmp_path):
    (tmp_path / "a").mkdir()
    async with driver_for(Target(str(tmp_path / "a/b")), tmp_path) as driver:
        await keeps_files(driver)
        (left := tmp_path / "a/b/folder/.three.unfinished").touch()
        os.utime(left, (0, 0))
        assert await driver.list() == {"two": 1}
    assert not left.exists()


async def test_a_broken_link_in_a_folder_is_listed_like_any_other_file(tmp_path):
    async with driver_for(Target(str(tmp_path)), tmp_path) as driver:
        await driver.put("ours", b"1")
        for name, leads_to in (("loop", "loop"), ("dangling", "gone"), ("through", "ours/file")):
            (tmp_path / "folder" / name).symlink_to(leads_to)
        assert (await driver.list()).keys() == {"ours", "loop", "dangling", "through"}


@pytest.mark.parametrize(("code", "said"), [(errno.ENOSPC, "is full"), (errno.EROFS, "read-only")])
async def test_a_full_or_read_only_folder_is_named(code, said, tmp_path, monkeypatch):
    def refuse(_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(os, "fsync", refuse)
    async with driver_for(Target(str(tmp_path)), tmp_path) as driver:
        with pytest.raises((StorageFull, PermissionDenied), match=said):
            await driver.put("one", CONTENT)
    assert list((tmp_path / "folder").iterdir()) == []


@pytest.mark.parametrize(
    ("form", "address", "host"),
    [
        (
            {"kind": "webdav", "url": "https://cloud.example/dav/my notes", "user": "a@b"},
            "webdav://a%40b@cloud.example/dav/my%20notes",
            "cloud.example",
        ),
        ({"kind": "webdav", "url": "http://nas:5005/m"}, "webdav+http://nas:5005/m", "nas:5005"),
        ({"kind": "webdav", "url": "http://localhost:1/"}, "webdav://localhost:1/", "localhost:1"),
        (
            {"kind": "s3", "bucket": "b/p", "user": "K", "password": "s", "region": "eu-west-1"},
            "s3://K@b/p?region=eu-west-1",
            "b.s3.eu-west-1.amazonaws.com",
        ),
    ],
)
def test_a_form_names_its_target(form, address, host):
    assert (target_from(form).address, host_of(target_from(form))) == (address, host)


@pytest.mark.parametrize("address", ["ftp://host/x", "webdav:///x", "s3://?region=x", "relative"])
async def test_a_malformed_target_is_refused(address, tmp_path):
    with pytest.raises(InvalidInput):
        async with driver_for(Target(address, "secret"), tmp_path):
            pass
