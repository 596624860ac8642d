"""The official MCP client, over either transport."""

import asyncio
import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from mcp.types import Implementation


def over_stdio(*options, name="test", **settings):
    arguments = ["-m", "wamp_py", "mcp", *map(str, options)]
    server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
    return Client(server, client_info=Implementation(name=name, version="1"), **settings)


@asynccontextmanager
async def over_http(url, token, name="test", **settings):
    headers = {"Authorization": f"Bearer {token}"}
    async with httpx2.AsyncClient(headers=headers, trust_env=False, timeout=60) as http:
        transport = streamable_http_client(url, http_client=http)
        info = Implementation(name=name, version="1")
        async with Client(transport, client_info=info, **settings) as client:
            yield client


async def call(client, name, **arguments):
    reply = await client.call_tool(name, arguments)
    assert json.loads(reply.content[0].text)["ok"] == reply.structured_content["ok"]
    assert reply.is_error is not reply.structured_content["ok"]
    return reply.structured_content


def call_once(client, name, **arguments):
    """For tests without an event loop of their own, or whose loop is Playwright's."""

    async def connect_and_call():
        async with client as connected:
            return await call(connected, name, **arguments)

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, connect_and_call()).result()
