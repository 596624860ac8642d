"""A page's WebMCP tools, seen from outside over CDP, as an agent browser sees them."""

import json

from tests.browser.support.pages import wait_until


class Agent:
    def __init__(self, page):
        self._page = page
        self._session = page.context.new_cdp_session(page)
        self._tools = {}
        self._responses = {}
        self._session.on("WebMCP.toolsAdded", self._add)
        self._session.on("WebMCP.toolsRemoved", self._remove)
        self._session.on("WebMCP.toolResponded", self._respond)
        self._session.send("WebMCP.enable")

    @property
    def tools(self):
        """The registered tools, by name."""
        self._session.send("Page.getFrameTree")  # A round trip, so that earlier events are in.
        return dict(self._tools)

    def call(self, name, **arguments):
        tool = wait_until(self._page, lambda: self._tools.get(name))
        request = {"frameId": tool["frameId"], "toolName": name, "input": arguments}
        invocation = self._session.send("WebMCP.invokeTool", request)["invocationId"]
        response = wait_until(self._page, lambda: self._responses.pop(invocation, None))
        assert "output" in response, response
        output = response["output"]
        return json.loads(output) if isinstance(output, str) else output

    def _add(self, event):
        self._tools.update({tool["name"]: tool for tool in event["tools"]})

    def _remove(self, event):
        for tool in event["tools"]:
            self._tools.pop(tool["name"], None)

    def _respond(self, event):
        self._responses[event["invocationId"]] = event
