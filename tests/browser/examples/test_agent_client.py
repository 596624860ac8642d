"""The real `chrome-devtools-mcp`, configured as in the example, on the plain page."""

import json
import os
import re
import time

from mcp import Client, StdioServerParameters

from tests.browser.support import CONFIG, ROOT
from tests.manual import read


def agent_client(profile):
    server = json.loads(read("examples/agent-client/mcp.json"))["mcpServers"]["browser"]
    # The installed copy stands in for npx's download; tests/docs checks that it is that version.
    options = [argument for argument in server["args"] if argument.startswith("--")]
    options += ["--headless", f"--executablePath={CONFIG.find_chromium()}"]
    options += [f"--userDataDir={profile}"]
    options += [f"--chromeArg={flag}" for flag in ("--no-sandbox", *CONFIG.QUIET_FLAGS)]
    return Client(
        StdioServerParameters(
            command=str(ROOT / "node_modules/.bin/chrome-devtools-mcp"),
            args=options,
            env={**os.environ, "CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS": "1"},
        )
    )


async def ask(client, tool, **arguments):
    reply = await client.call_tool(tool, arguments)
    assert not reply.is_error, reply
    return reply.content[0].text


async def open_page(client, url):
    pages = await ask(client, "new_page", url=url, timeout=CONFIG.TIMEOUT_MS)
    return int(re.search(r"^(\d+): .*\[selected\]", pages, re.MULTILINE)[1])


async def use(client, page, tool, **arguments):
    request = {"pageId": page, "toolName": tool, "input": json.dumps(arguments)}
    result = json.loads(await ask(client, "execute_webmcp_tool", **request))["output"]
    assert result["ok"], result
    return result


async def test_it_records_in_one_run_and_recalls_in_the_next(example, publish, tmp_path):
    url = publish(example("plain"))
    async with agent_client(tmp_path / "profile") as client:
        page = await open_page(client, url)
        tools = await ask(client, "list_webmcp_tools", pageId=page)
        assert 'name="recall_lore"' in tools
        assert "How this traveller likes to travel" in tools
        await use(client, page, "record_lore", text="Allergic to peanuts")
        await use(client, page, "record_lore", text="Prefers a window seat")

    async with agent_client(tmp_path / "profile") as client:
        page = await open_page(client, url)
        deadline = time.monotonic() + CONFIG.TIMEOUT_MS / 1000
        question = {"query": "which food is unsafe?"}
        while "degraded" in (found := await use(client, page, "recall_lore", **question)):
            assert time.monotonic() < deadline, found
        assert found["entries"][0]["text"] == "Allergic to peanuts"
