"""The rules, against a fake Http port. tests/browser/remote has a real OAuth server."""

import asyncio
import json
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest

from tests.support import LocalApp, Refused
from wamp_py.network import NoReply
from wamp_py.ports import Response

HOST = "memory.memcode.in"
REDIRECT = "https://site.example/oauth-callback.html"


class FakeMemCode:
    """`failing` maps a route to a status, or to None for no network."""

    def __init__(self):
        self.requests = []
        self.failing = {}
        self.token = {"scope": "memory:read", "resource": f"https://{HOST}", "expires_in": 3600}
        self.results = [{"domain": "profile", "content": "Likes tea"}]

    def sent(self, route):
        return [body for name, body in self.requests if name == route]

    async def request(self, method, url, *, headers, body, timeout):
        assert urlsplit(url).netloc == HOST
        route = url.rpartition("/")[2]
        is_json = headers["Content-Type"] == "application/json"
        self.requests.append((route, json.loads(body) if is_json else dict(parse_qsl(body))))
        await asyncio.sleep(0)
        if (status := self.failing.get(route, 200)) is None:
            raise NoReply(url, "network")
        number = len(self.sent("token"))
        tokens = {"access_token": f"access-{number}", "refresh_token": f"refresh-{number}"}
        replies = {
            "register": {"client_id": "client"},
            "token": tokens | self.token,
            "search": {"data": {"results": self.results}},
        }
        return Response(status, {}, json.dumps(replies.get(route)))


@pytest.fixture
def memcode():
    return FakeMemCode()


@pytest.fixture
def app(memcode):
    return LocalApp(http=memcode)


async def connect(app, **overrides):
    url = (await app.request("remote.begin", {"redirect_uri": REDIRECT}))["url"]
    state = dict(parse_qsl(urlsplit(url).query))["state"]
    fields = {"code": "code", "state": state, "iss": f"https://{HOST}/"} | overrides
    callback = f"{REDIRECT}?{urlencode(fields)}"
    await app.request("remote.finish", {"callback": callback})
    return callback


async def switch_on(app):
    await connect(app)
    await app.request("remote.enable", {"approved_host": HOST})


async def recall(app, query="drinks"):
    return await app.tool("recall_memcode", query=query)


async def is_connected(app):
    return (await app.request("remote.status"))["connected"]


async def test_it_takes_a_connection_and_an_approval_to_search(app, memcode):
    with pytest.raises(Refused, match="Connect MemCode"):
        await app.request("remote.enable", {"approved_host": HOST})
    await connect(app)
    with pytest.raises(Refused, match="approval"):
        await app.request("remote.enable")
    assert (await recall(app))["error"]["code"] == "NOT_AVAILABLE"
    assert memcode.sent("search") == []

    await app.request("remote.enable", {"approved_host": HOST})
    assert (await recall(app))["ok"]
    await connect(app)
    assert (await app.mirror())["remote"] is False


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"state": "another"}, "state"),
        ({"iss": "https://elsewhere.example/"}, "issuer"),
        ({"iss": ""}, "issuer"),
        ({"error": "access_denied"}, "access denied"),
        ({"code": ""}, "no code"),
    ],
)
async def test_a_wrong_callback_is_never_exchanged(app, memcode, fields, words):
    with pytest.raises(Refused, match=words):
        await connect(app, **fields)
    assert memcode.sent("token") == []


async def test_a_callback_is_good_once(app):
    callback = await connect(app)
    with pytest.raises(Refused, match="sign-in is over"):
        await app.request("remote.finish", {"callback": callback})


@pytest.mark.parametrize(
    "token",
    [{"scope": "memory:read memory:write"}, {"scope": ""}, {"resource": "https://other.example"}],
)
async def test_a_token_for_anything_else_is_revoked_and_discarded(app, memcode, token):
    memcode.token |= token
    with pytest.raises(Refused, match="refused and discarded"):
        await connect(app)
    assert memcode.sent("revoke")[0]["token"] == "refresh-1"
    assert "access-1" not in json.dumps(app.vault.values)


async def test_results_are_bounded_marked_and_not_stored(app, memcode):
    memcode.results = [None, {"content": 7}, *[{"content": "tea " * 500, "id": "x"}] * 9]
    await switch_on(app)
    bounded = {"content": "tea " * 200, "excerpt": True, "length": 2000}
    assert (await recall(app))["results"] == [{"domain": "", "untrusted": True, **bounded}] * 5
    assert "tea " not in f"{app.vault.values} {app.storage.records}"
    assert "300 characters" in (await recall(app, "x" * 301))["error"]["message"]


async def test_a_token_near_its_end_is_refreshed_once_for_all_callers(app, memcode):
    memcode.token["expires_in"] = 59
    await switch_on(app)
    memcode.token["expires_in"] = 3600
    assert all(result["ok"] for result in await asyncio.gather(recall(app), recall(app)))
    assert [form.get("refresh_token") for form in memcode.sent("token")] == [None, "refresh-1"]


@pytest.mark.parametrize(("status", "connected"), [(400, False), (401, False), (503, True)])
async def test_only_a_refused_refresh_disconnects(app, memcode, status, connected):
    await switch_on(app)
    memcode.failing = {"search": 401, "token": status}
    assert not (await recall(app))["ok"]
    assert await is_connected(app) is connected
    assert (await app.mirror())["remote"] is connected


async def test_a_token_that_is_refused_even_when_fresh_disconnects(app, memcode):
    await switch_on(app)
    memcode.failing["search"] = 401
    assert not (await recall(app))["ok"]
    status = await app.request("remote.status")
    assert (status["connected"], (await app.mirror())["remote"]) == (False, False)
    assert "Connect again" in status["trouble"]
    assert len(memcode.sent("revoke")) == 1


async def test_the_status_tells_of_a_failed_search_until_one_succeeds(app, memcode):
    await switch_on(app)
    memcode.failing["search"] = 403
    await recall(app)
    assert "HTTP 403" in (await app.request("remote.status"))["trouble"]
    memcode.failing.clear()
    await recall(app)
    assert (await app.request("remote.status"))["trouble"] is None


async def test_a_refresh_that_widens_the_scope_disconnects(app, memcode):
    memcode.token["expires_in"] = 0
    await switch_on(app)
    memcode.token["scope"] = "memory:read memory:write"
    assert "scope" in (await recall(app))["error"]["message"]
    assert (await is_connected(app), memcode.sent("search")) == (False, [])


@pytest.mark.parametrize("status", [429, 500, None])
async def test_a_failure_leaves_local_memory_working(app, memcode, status):
    await switch_on(app)
    memcode.failing["search"] = status
    assert (await recall(app))["error"]["code"] == "NOT_AVAILABLE"
    assert await app.record("Still here")
    assert await is_connected(app)


@pytest.mark.parametrize(("status", "revoked"), [(200, True), (500, False), (None, False)])
async def test_disconnecting_discards_the_tokens_whatever_memcode_says(
    app, memcode, status, revoked
):
    await switch_on(app)
    memcode.failing["revoke"] = status
    assert await app.request("remote.disconnect") == {"revoked": revoked}
    assert await app.vault.items("remote/") == {}
    assert not (await recall(app))["ok"]


async def test_a_refresh_under_way_does_not_undo_a_disconnect(app, memcode):
    memcode.token["expires_in"] = 0
    await switch_on(app)
    searching = asyncio.create_task(recall(app))
    while len(memcode.sent("token")) < 2:
        await asyncio.sleep(0)
    await app.request("remote.disconnect")
    assert not (await searching)["ok"]
    assert await app.vault.items("remote/") == {}
    assert {form["token"] for form in memcode.sent("revoke")} == {"refresh-1", "refresh-2"}


async def test_erasing_everything_revokes_the_tokens(app, memcode):
    await switch_on(app)
    await app.request("store.erase")
    assert "refresh-1" in [each["token"] for each in memcode.sent("revoke")]
    assert not await is_connected(app)
