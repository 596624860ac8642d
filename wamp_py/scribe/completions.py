"""The chat-completions wire: one request, streamed if the server will."""

import asyncio
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from wamp_py.network import NoReply, json_body
from wamp_py.ports import Http, Response
from wamp_py.scribe import faults
from wamp_py.scribe.endpoint import COMPLETIONS_PATH, MAX_TIMEOUT, Endpoint
from wamp_py.scribe.faults import Fault, Page
from wamp_py.scribe.replies import Message, Reply, prose, read_reply
from wamp_py.scribe.streaming import Stream

Descriptor = Mapping[str, Any]
OnProse = Callable[[str], None]

LISTED_MODELS = 8
LISTING_SECONDS = 15


@dataclass(frozen=True)
class Client:
    http: Http
    endpoint: Endpoint
    page: Page
    tools: Sequence[Descriptor]
    demands: dict[str, Any] = field(default_factory=dict)
    """Fields that this model has been found to need in every request. The client adds to them."""
    persona: str = ""
    """The site's own instructions."""

    @property
    def functions(self) -> list[dict[str, Any]]:
        """The tools, as a request lists them."""
        return [_function(tool) for tool in self.tools]

    async def complete(
        self,
        messages: Sequence[Message],
        *,
        may_call: bool = True,
        on_prose: OnProse = lambda _: None,
    ) -> Reply:
        """The model's next message. `on_prose` gets its words so far. Raises Fault."""
        if self.endpoint.lacks_key:
            raise faults.missing_key(self.endpoint)
        body = {
            "model": self.endpoint.model,
            "messages": messages,
            "tools": self.functions,
            # Always a string: LM Studio rejects the object form.
            "tool_choice": "auto" if may_call else "none",
            "stream": True,
        }
        while True:
            try:
                return await self._post(body | self.demands, on_prose)
            except NoReply as failure:
                raise await self._explain(failure) from failure
            except Fault as fault:
                if fault.demands.items() <= self.demands.items():
                    raise
                self.demands.update(fault.demands)

    async def test(self) -> dict[str, Any]:
        """Makes a real request, tools included, that holds nothing of the codex."""
        greeting = {"role": "user", "content": "This is a connection test. Reply with OK."}
        try:
            await self.complete([greeting])
        except Fault as fault:
            models = await self._models() if fault.kind == "model" else []
            offer = f" It offers: {', '.join(models[:LISTED_MODELS])}." if models else ""
            return {"ok": False, "fault": fault.kind, "message": f"{fault}{offer}"}
        return {"ok": True, "message": f"Connected. {self.endpoint.model} answered."}

    async def _post(self, body: dict[str, Any], on_prose: OnProse) -> Reply:
        endpoint, stream = self.endpoint, Stream()
        url = endpoint.address(COMPLETIONS_PATH)
        # The timeout counts the model's silence. A server's keep-alive comments do not end that.
        silence = asyncio.timeout(endpoint.timeout)

        def on_text(text: str) -> bool:
            before = stream.pieces
            stream.feed(text)
            if stream.pieces > before and not silence.expired():
                silence.reschedule(asyncio.get_running_loop().time() + endpoint.timeout)
                on_prose(prose(stream.message))
            return not stream.closed

        try:
            async with silence:
                response = await self.http.request(
                    "POST",
                    url,
                    headers={"Content-Type": "application/json", **endpoint.headers},
                    body=json.dumps(body),
                    timeout=MAX_TIMEOUT,
                    on_text=on_text,
                )
        except TimeoutError:
            raise NoReply(url, "timeout") from None
        stream.end()
        if stream.error:
            raise faults.from_response(response, endpoint, self.page, stream.error)
        if stream.is_whole:
            return read_reply(stream.message, cut_short=stream.finish_reason == "length")
        if stream.pieces:
            raise NoReply(url, "dropped")
        return self._read_unstreamed(response)

    def _read_unstreamed(self, response: Response) -> Reply:
        match json_body(response):
            case {"choices": [{"message": dict(message)} as choice, *_]} if response.status == 200:
                return read_reply(message, cut_short=choice.get("finish_reason") == "length")
            case other if response.status != 200 or faults.error_in(other):
                raise faults.from_response(response, self.endpoint, self.page)
        raise Fault(
            "reply",
            f"{self.endpoint.url} answered, but not with a chat completion. "
            "Check that it is an OpenAI-compatible endpoint; most URLs end in /v1.",
        )

    async def _explain(self, failure: NoReply) -> Fault:
        """A browser reports a dead server, a CORS refusal and a lost connection all alike."""
        endpoint = self.endpoint
        if failure.reason != "network":
            return faults.from_silence(failure, endpoint)
        url = endpoint.address("/models")
        if not await self.http.answers(url):
            if self.page.local_access == "unasked":
                raise faults.PageMustAsk(url)
            return faults.unreachable(endpoint, self.page)
        listing = await self._listing()
        if listing is None and self.page.origin:
            return faults.refused_origin(endpoint, self.page)
        # Gateways often refuse a key before the layer that adds CORS headers.
        if listing and listing.status == 401:
            return faults.from_response(listing, endpoint, self.page)
        return faults.from_silence(NoReply(url, "dropped"), endpoint)

    async def _models(self) -> list[str]:
        listing = await self._listing()
        match listing and json_body(listing):
            case {"data": list(models)}:
                return [str(model.get("id")) for model in models if isinstance(model, dict)]
        return []

    async def _listing(self) -> Response | None:
        """The server's reply to a request for its models, if one can be read."""
        url, headers = self.endpoint.address("/models"), self.endpoint.headers
        try:
            return await self.http.request(
                "GET", url, headers=headers, body=None, timeout=LISTING_SECONDS
            )
        except NoReply:
            return None


def _function(tool: Descriptor) -> dict[str, Any]:
    described = {"name": tool["name"], "description": tool["description"]}
    return {"type": "function", "function": {**described, "parameters": tool["inputSchema"]}}
