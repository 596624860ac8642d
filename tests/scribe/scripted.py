"""A scripted OpenAI-compatible endpoint on loopback."""

import json
import select
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

MODEL = "scripted-model"
_call_numbers = count(1)


@dataclass
class Reply:
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Streamed:
    """A body of server-sent events. A step is text to send, or a Held to wait for."""

    steps: list


DROPPED = object()
"""The connection is closed with no reply."""
DONE = "data: [DONE]\n\n"


def delta(finish_reason=None, **fields):
    choice = {"index": 0, "delta": fields, "finish_reason": finish_reason}
    chunk = {"id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 1, "model": MODEL}
    return f"data: {json.dumps(chunk | {'choices': [choice]}, ensure_ascii=False)}\n\n"


def as_stream(choice):
    """A completion's choice in pieces, as OpenAI sends it."""

    def halves(text):
        return [text[: len(text) // 2], text[len(text) // 2 :]]

    message = dict(choice["message"])
    later = []
    if isinstance(message.get("content"), str):
        later += [delta(content=half) for half in halves(message["content"])]
        message["content"] = ""
    for index, made in enumerate(message.pop("tool_calls", None) or []):
        arguments = made["function"]["arguments"]
        first, *rest = halves(arguments) if isinstance(arguments, str) else [arguments]
        pieces = [made | {"function": made["function"] | {"arguments": first}}]
        pieces += [{"function": {"arguments": more}} for more in rest]
        later += [delta(tool_calls=[{"index": index, **piece}]) for piece in pieces]
    return Streamed([delta(**message), *later, delta(choice["finish_reason"]), DONE])


def completion(message, finish_reason="stop"):
    choice = {"index": 0, "message": {"role": "assistant", **message}}
    return Reply(
        {
            "id": "chatcmpl-1",
            "object": "chat.completion",
            "created": 1,
            "model": MODEL,
            "choices": [{**choice, "finish_reason": finish_reason}],
        }
    )


def says(text):
    return completion({"content": text})


def call(name, **arguments):
    function = {"name": name, "arguments": json.dumps(arguments)}
    return {"id": f"call_{next(_call_numbers)}", "type": "function", "function": function}


def calls(*tool_calls, **fields):
    return completion({"content": None, "tool_calls": list(tool_calls), **fields}, "tool_calls")


def refuses(status, message, headers=None, **fields):
    return Reply({"error": {"message": message, **fields}}, status, headers or {})


class Held:
    """A reply that waits for `release`. `abandoned` is set if the client hangs up first."""

    def __init__(self, reply=None):
        self.reply = reply
        self.asked = threading.Event()
        self.abandoned = threading.Event()
        self._released = threading.Event()

    def release(self):
        self._released.set()

    def wait(self, connection):
        self.asked.set()
        while not self._released.is_set():
            if select.select([connection], [], [], 0.01)[0]:
                self.abandoned.set()
                raise ConnectionAbortedError
        return self.reply


def tool_results(body):
    return [json.loads(m["content"]) for m in body["messages"] if m["role"] == "tool"]


def _objection(body):
    """Why a strict server would refuse this request, if it would."""
    if not isinstance(body.get("tool_choice", ""), str):
        return "tool_choice must be a string"
    for tool in body.get("tools", []):
        schema = tool["function"]["parameters"]
        if schema.get("type") != "object" or "properties" not in schema:
            return "parameters need type and properties"
        if any(
            p.get("type") == "array" and "items" not in p for p in schema["properties"].values()
        ):
            return "arrays need items"
    unanswered, previous = [], None
    for message in body["messages"]:
        if message["role"] == "tool":
            if not unanswered or message["tool_call_id"] != unanswered.pop(0):
                return "a tool result must follow its call"
        elif unanswered or (message["role"] == "user" and previous in ("user", "tool")):
            return "each call needs a result, and each question an answer"
        elif message.get("tool_calls") == []:
            return "tool_calls may not be empty"
        for made in message.get("tool_calls", []):
            try:
                json.loads(made["function"]["arguments"])
            except (TypeError, ValueError):
                return "arguments must be JSON text"
            unanswered.append(made["id"])
        previous = message["role"]
    return "each call needs a result" if unanswered else None


class ScriptedEndpoint:
    """Answers with the script's next reply; a function there is given the request's body.

    A completion is streamed if the request asks for that, unless `streams` is off. `provider` is
    one of providers.py, whose refusals are listed in `refusals` and use up none of the script.
    """

    def __init__(self):
        self.script = []
        self.bodies = []
        self.headers = []
        self.cors = True
        self.streams = True
        self.provider = None
        self.refusals = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.endpoint = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def will(self, *replies):
        self.script += replies

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def answer(self, body, headers, connection):
        self.bodies.append(body)
        self.headers.append(headers)
        if objection := _objection(body) or (not self.script and "the script has run out"):
            return refuses(400, objection)
        if refusal := self.provider and self.provider.refusal(body):
            self.refusals.append(refusal)
            return refusal
        reply = self.script.pop(0)
        reply = reply.wait(connection) if isinstance(reply, Held) else reply
        reply = reply(body) if callable(reply) else reply
        match reply:
            case Reply(body={"choices": [choice]}):
                if self.provider:
                    self.provider.sign(choice["message"])
                if self.streams and body.get("stream"):
                    return as_stream(choice)
        return reply


class _Handler(BaseHTTPRequestHandler):
    def do_OPTIONS(self):
        self._send(Reply(""))

    def do_GET(self):
        self._send(Reply({"object": "list", "data": [{"id": MODEL, "object": "model"}]}))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path != "/v1/chat/completions":
            return self._send(Reply("Not Found", 404))
        headers = {name.lower(): value for name, value in self.headers.items()}
        with suppress(ConnectionError):  # The scribe was stopped, or timed out.
            reply = self.server.endpoint.answer(body, headers, self.connection)
            if isinstance(reply, Streamed):
                self._stream(reply)
            elif reply is not DROPPED:
                self._send(reply)
        return None

    def _send(self, reply):
        payload = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
        headers = {"Content-Type": "application/json", "Content-Length": len(payload)}
        self._begin(reply.status, headers | reply.headers)
        self.wfile.write(payload)

    def _stream(self, streamed):
        self._begin(200, {"Content-Type": "text/event-stream"})
        for step in streamed.steps:
            if isinstance(step, Held):
                step.wait(self.connection)
            else:
                self.wfile.write(step.encode())

    def _begin(self, status, headers):
        if self.server.endpoint.cors:
            headers["Access-Control-Allow-Origin"] = "*"
            # Like Ollama, it allows no header beyond these.
            headers["Access-Control-Allow-Headers"] = "authorization, content-type"
            headers["Access-Control-Expose-Headers"] = "retry-after"
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()

    def log_message(self, *_):
        pass
