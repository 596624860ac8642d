"""Runs a command beside a mock of Anthropic's, OpenAI's and Google's APIs.

`python mock_model.py SCRIPT REQUESTS COMMAND...`, in a new network namespace. SCRIPT is JSON: the
model's `reply`, and a `query` that it first gives to recall_lore. REQUESTS gets what was sent.
"""

import fcntl
import json
import re
import socket
import struct
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

PORT = 8377
CALL_ID = "call_of_the_mock"


def anthropic(reply, tool, arguments):
    block = {"type": "text", "text": ""}
    delta = {"type": "text_delta", "text": reply}
    if tool:
        block = {"type": "tool_use", "id": CALL_ID, "name": tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(arguments)}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{bool(tool)}", "type": "message", "role": "assistant", "model": "mock"}
    stop = {"stop_reason": "tool_use" if tool else "end_turn"}
    return [
        {"type": "message_start", "message": message | {"content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": usage},
        {"type": "message_stop"},
    ]


def openai(reply, tool, arguments):
    content = [{"type": "output_text", "text": reply}]
    item = {"type": "message", "id": "msg_1", "role": "assistant", "content": content}
    if tool:
        item = {"type": "function_call", "call_id": CALL_ID, "arguments": json.dumps(arguments)}
        item |= {"name": tool, "namespace": "mcp__wamp_py"}
    return [
        {"type": "response.created", "response": {"id": "resp_1"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": "resp_1"}},
    ]


def google(reply, tool, arguments):
    call = {"functionCall": {"id": CALL_ID, "name": tool, "args": arguments}}
    content = {"role": "model", "parts": [call if tool else {"text": reply}]}
    return [{"candidates": [{"content": content, "finishReason": "STOP"}]}]


APIS = {"/v1/messages": anthropic, "/v1/responses": openai, ":streamGenerateContent": google}


def main(script, requests_file, *command):
    script, requests = json.loads(script), []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            sent = self.rfile.read(int(self.headers["Content-Length"])).decode()
            path = self.path.partition("?")[0]
            if not (api := next((APIS[end] for end in APIS if path.endswith(end)), None)):
                return self.send_error(404)
            requests.append(json.loads(sent))
            offered = re.search(r'"name": ?"([\w-]*recall_lore)"', sent)
            tool = offered[1] if offered and script["query"] and CALL_ID not in sent else None
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            for event in api(script["reply"], tool, {"query": script["query"]}):
                name = f"event: {event['type']}\n" if "type" in event else ""
                self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())
            return None

        def log_message(self, *_):
            pass

    assert [name for _, name in socket.if_nameindex()] == ["lo"], "This is not a new namespace."
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, 0x8914, struct.pack("16sH14x", b"lo", 1))  # SIOCSIFFLAGS, IFF_UP
    server = ThreadingHTTPServer(("127.0.0.1", PORT), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    status = subprocess.run(command, stdin=subprocess.DEVNULL, timeout=150).returncode
    Path(requests_file).write_text(json.dumps(requests))
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
