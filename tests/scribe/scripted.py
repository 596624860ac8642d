"""A scripted OpenAI-compatible endpoint on loopback."""

import json
import threading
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
    """A reply that waits for `release`."""

    def __init__(self, reply):
        self.reply = reply
        self.asked = threading.Event()
        self._released = threading.Event()

    def release(self):
        self._released.set()

    def __call__(self, body):
        self.asked.set()
        self._released.wait(120)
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
    """Answers with the script's next Reply; a function there is given the request's body."""

    def __init__(self):
        self.script = []
        self.bodies = []
        self.headers = []
        self.cors = True
        self._held = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.endpoint = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def will(self, *replies):
        self.script += replies
        self._held += [reply for reply in replies if isinstance(reply, Held)]

    def close(self):
        for reply in self._held:
            reply.release()
        self._server.shutdown()
        self._server.server_close()

    def answer(self, body, headers):
        self.bodies.append(body)
        self.headers.append(headers)
        if objection := _objection(body) or (not self.script and "the script has run out"):
            return refuses(400, objection)
        reply = self.script.pop(0)
        return reply(body) if callable(reply) else reply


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
        return self._send(self.server.endpoint.answer(body, headers))

    def _send(self, reply):
        payload = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
        headers = {"Content-Type": "application/json", "Content-Length": len(payload)}
        if self.server.endpoint.cors:
            headers["Access-Control-Allow-Origin"] = "*"
            # Like Ollama, it allows no header beyond these.
            headers["Access-Control-Allow-Headers"] = "authorization, content-type"
            headers["Access-Control-Expose-Headers"] = "retry-after"
        try:
            self.send_response(reply.status)
            for name, value in {**headers, **reply.headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(payload)
        except ConnectionError:
            pass  # The scribe was stopped, or timed out.

    def log_message(self, *_):
        pass
