"""The chat-completions wire: one JSON request a round, and the habits of real servers."""

import json
import re
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from wamp_py.errors import NotAvailable
from wamp_py.network import NoReply, json_body
from wamp_py.ports import Http
from wamp_py.scribe import faults
from wamp_py.scribe.endpoint import COMPLETIONS_PATH, Endpoint
from wamp_py.scribe.faults import Fault

Message = dict[str, Any]
Descriptor = Mapping[str, Any]

LISTED_MODELS = 8
REASONING = re.compile(r"\A\s*<think>.*?(</think>|\Z)", re.DOTALL)


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: dict[str, Any] | None
    """None where the model did not send a JSON object."""


@dataclass(frozen=True)
class Reply:
    message: Message
    """To be replayed whole: some servers insist on getting their own fields back."""
    calls: list[ToolCall]
    cut_short: bool


@dataclass(frozen=True)
class Client:
    http: Http
    endpoint: Endpoint
    origin: str
    """The page's, which the endpoint's CORS rules must allow."""

    async def complete(
        self, messages: Sequence[Message], tools: Sequence[Descriptor], *, may_call: bool = True
    ) -> Reply:
        """The model's next message. Raises Fault."""
        endpoint = self.endpoint
        if endpoint.lacks_key:
            raise faults.missing_key(endpoint)
        body = {
            "model": endpoint.model,
            "messages": messages,
            "tools": [_function(tool) for tool in tools],
            # Always a string: LM Studio rejects the object form.
            "tool_choice": "auto" if may_call else "none",
            "stream": False,
        }
        try:
            response = await self.http.request(
                "POST",
                endpoint.address(COMPLETIONS_PATH),
                headers={"Content-Type": "application/json", **endpoint.headers},
                body=json.dumps(body),
                timeout=endpoint.timeout,
            )
        except NoReply as failure:
            raise await faults.from_silence(failure, endpoint, self.http, self.origin) from failure
        match json_body(response):
            case {"choices": [{"message": dict(message)} as choice, *_]} if response.status == 200:
                return _read(message, cut_short=choice.get("finish_reason") == "length")
            case other if response.status != 200 or faults.error_in(other):
                raise faults.from_response(response, endpoint)
        raise Fault(
            "reply",
            f"{endpoint.url} answered, but not with a chat completion. "
            "Check that it is an OpenAI-compatible endpoint; most URLs end in /v1.",
        )

    async def test(self, tools: Sequence[Descriptor]) -> dict[str, Any]:
        """Makes a real request, tools included, that holds nothing of the codex."""
        greeting = {"role": "user", "content": "This is a connection test. Reply with OK."}
        try:
            await self.complete([greeting], tools)
        except Fault as fault:
            models = await self._models() if fault.kind == "model" else []
            offer = f" It offers: {', '.join(models[:LISTED_MODELS])}." if models else ""
            return {"ok": False, "fault": fault.kind, "message": f"{fault}{offer}"}
        return {"ok": True, "message": f"Connected. {self.endpoint.model} answered."}

    async def _models(self) -> list[str]:
        endpoint = self.endpoint
        try:
            response = await self.http.request(
                "GET",
                endpoint.address("/models"),
                headers=endpoint.headers,
                body=None,
                timeout=endpoint.timeout,
            )
        except NotAvailable:
            return []
        match json_body(response):
            case {"data": list(models)}:
                return [str(model.get("id")) for model in models if isinstance(model, dict)]
        return []


def prose(message: Message) -> str:
    """What the model said to the person, without the reasoning that local models put first."""
    content = message.get("content") or message.get("refusal")
    if isinstance(content, list):
        parts = (part.get("text") if isinstance(part, dict) else part for part in content)
        content = "".join(part for part in parts if isinstance(part, str))
    return REASONING.sub("", content).strip() if isinstance(content, str) else ""


def _function(tool: Descriptor) -> dict[str, Any]:
    described = {"name": tool["name"], "description": tool["description"]}
    return {"type": "function", "function": {**described, "parameters": tool["inputSchema"]}}


def _read(received: Message, *, cut_short: bool) -> Reply:
    """Keeps the message as it came, mending only what a server would refuse to take back."""
    message = {**received, "role": "assistant"}
    listed = message.pop("tool_calls", None)
    calls: list[ToolCall] = []
    for raw in listed if isinstance(listed, list) else []:
        if not (isinstance(raw, dict) and isinstance(raw.get("function"), dict)):
            continue
        call = _read_call(raw, taken={call.id for call in calls})
        function = {**raw["function"], "name": call.name}
        if call.arguments is None or not _parsed(function.get("arguments")):
            function["arguments"] = json.dumps(call.arguments or {})
        mended = {**raw, "id": call.id, "type": "function", "function": function}
        message.setdefault("tool_calls", []).append(mended)
        calls.append(call)
    return Reply(message, calls, cut_short)


def _read_call(raw: dict[str, Any], taken: set[str]) -> ToolCall:
    call_id = raw.get("id")
    if not isinstance(call_id, str) or not call_id or call_id in taken:
        call_id = secrets.token_hex(5)[:9]  # Mistral takes only nine letters and digits.
    arguments = raw["function"].get("arguments") or {}
    if isinstance(arguments, str):
        arguments = _parsed(arguments)
    name = str(raw["function"].get("name") or "unnamed")
    return ToolCall(call_id, name, arguments if isinstance(arguments, dict) else None)


def _parsed(arguments: Any) -> Any:
    """The value of JSON text, or None. NaN is no JSON, and a page could not read it back."""
    try:
        value = json.loads(arguments)
        json.dumps(value, allow_nan=False)
    except (TypeError, ValueError, RecursionError):
        return None
    return value
