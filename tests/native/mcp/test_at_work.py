"""`wamp-py mcp` as a coding agent uses it."""

import json
import socket

import pytest
from mcp.types import ListRootsResult, Root

from tests.native.mcp.clients import call, over_stdio
from tests.native.repositories import repository

pytestmark = pytest.mark.slow


def texts(result):
    return {entry["text"] for entry in result["entries"]}


async def test_it_works_in_the_project_that_the_client_has_open(tmp_path):
    shop = repository(tmp_path / "my shop", "git@example.org:acme/shop.git")
    blog = repository(tmp_path / "blog", "git@example.org:acme/blog.git")
    opened = shop

    async def roots(context):
        return ListRootsResult(roots=[Root(uri=opened.as_uri())])

    async with over_stdio("--project", mode="legacy", list_roots_callback=roots) as client:
        recorded = await call(client, "record_lore", text="Run the tests with make check")
        assert recorded["space"] == "project:example.org/acme/shop"
        assert (
            "make check" in (await client.get_prompt("start_from_memory")).messages[0].content.text
        )
        opened = blog
        assert texts(await call(client, "recall_lore", query="How do I run the tests?")) == set()
        (blog / ".wamp-py-ignore").touch()
        refused = await call(client, "record_lore", text="Run the tests with jest")
        assert "kept out of memory" in refused["error"]["message"]


async def test_the_first_write_does_not_wait_for_the_models_download(tmp_path, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as never_answers:
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{never_answers.getsockname()[1]}")
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty"))
        monkeypatch.setenv("HF_HUB_ETAG_TIMEOUT", "600")
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        async with over_stdio() as client:
            recorded = await call(client, "record_lore", text="Keeps two hives")
            assert "being downloaded" in recorded["degraded"]
            assert texts(await call(client, "recall_lore", query="hives")) == {"Keeps two hives"}


async def test_a_model_reads_less_than_a_program_and_can_still_revise():
    async with over_stdio("--space", "wrok", "--tools", "lore") as client:
        assert "mistyped" in (await call(client, "list_lore"))["notice"]
        for text in ("Run the tests with make check", "Lunch is at one", "The logo is green"):
            await call(client, "record_lore", text=text, when="2026-03-10")
        reply = await client.call_tool("recall_lore", {"query": "How do I run the tests?"})
        read = json.loads(reply.content[0].text)
        (entry,) = read["entries"]
        whole = reply.structured_content["entries"][0]
        assert entry == {"id": whole["id"], "text": whole["text"], "day": "2026-03-10"}
        assert {"version", "created", "relevance"} < whole.keys()
        assert 2 * len(reply.content[0].text) < len(json.dumps(reply.structured_content))
        revised = await call(client, "revise_lore", id=entry["id"], expected_version=1, append="!")
        assert revised["ok"]
