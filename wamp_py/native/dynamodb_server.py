"""The engine as a DynamoDB endpoint for this machine's programs, and not for its web pages."""

import asyncio
import json
import re
import socket
import threading
import time
import traceback
import uuid
import zlib
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import TCPServer
from typing import Any, NoReturn

from wamp_py.codex.engine import Codex
from wamp_py.codex.errors import DynamoError, malformed
from wamp_py.codex.store.port import Storage
from wamp_py.errors import WampError
from wamp_py.native.dynamodb_lag import Lag, Lagging

ADDRESS = "127.0.0.1"
MAX_BODY_BYTES = 16 * 1024 * 1024
IDLE_SECONDS = 120
LINGER_SECONDS = 2

_LOOPBACK_HOST = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:[0-9]+)?", re.IGNORECASE)


class DynamoServer(ThreadingHTTPServer):
    """Listens once made, and answers during `serve_forever`. Port 0 picks a free one.

    Each connection has a thread, and they take turns at one engine.
    """

    request_queue_size = 128

    def __init__(self, storage: Storage, port: int = 0, lag: Lag | None = None) -> None:
        codex = Codex(storage)
        self._engine = Lagging(codex.dispatch, lag) if lag else codex
        self._loop = asyncio.new_event_loop()
        self._turn = threading.Lock()
        super().__init__((ADDRESS, port), _Handler)

    @property
    def url(self) -> str:
        return f"http://{ADDRESS}:{self.server_address[1]}"

    def dispatch(self, target: str, body: Any) -> tuple[int, dict[str, Any]]:
        with self._turn:
            return self._loop.run_until_complete(self._engine.dispatch(target, body))

    def server_bind(self) -> None:
        TCPServer.server_bind(self)  # HTTPServer's own would wait on a reverse DNS look-up

    def server_close(self) -> None:
        super().server_close()
        with self._turn:
            self._loop.close()


class _Handler(BaseHTTPRequestHandler):
    server: DynamoServer
    protocol_version = "HTTP/1.1"
    timeout = IDLE_SECONDS
    disable_nagle_algorithm = True

    def handle(self) -> None:
        with suppress(ConnectionError):  # the client left
            super().handle()

    def do_GET(self) -> None:
        """Scripts poll DynamoDB's root to learn that it is up."""
        try:
            self._check_sender()
        except DynamoError as error:
            self._refuse(error)
        else:
            self._send(200, b"healthy: wamp-py dynamodb", "text/plain")

    do_OPTIONS = do_GET  # a browser's preflight has an Origin, and is refused for it

    def do_POST(self) -> None:
        try:
            self._check_sender()
            length = self._body_length()
        except DynamoError as error:
            self._refuse(error)
        else:
            self._send_json(*self._answer(self.rfile.read(length)))

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are not logged."""

    def _check_sender(self) -> None:
        # Any page may send a request to loopback, and by DNS rebinding even read the reply.
        if "Origin" in self.headers or "Sec-Fetch-Site" in self.headers:
            reason = "Requests from web pages are refused. In a page, use wampPy.dispatch."
        elif not _LOOPBACK_HOST.fullmatch(",".join(self.headers.get_all("Host", []))):
            reason = f"The Host header does not name this machine. Use {self.server.url}."
        else:
            return
        raise DynamoError("AccessDeniedException", reason, status=403)

    def _body_length(self) -> int:
        length = self.headers.get("Content-Length", "")
        if "Transfer-Encoding" in self.headers or not re.fullmatch("[0-9]{1,18}", length):
            raise DynamoError("SerializationException", "Send a Content-Length.", status=411)
        if int(length) > MAX_BODY_BYTES:
            message = f"The request is over {MAX_BODY_BYTES} bytes. Send it in smaller parts."
            raise DynamoError("RequestEntityTooLarge", message, status=413)
        return int(length)

    def _answer(self, content: bytes) -> tuple[int, dict[str, Any]]:
        try:
            return self.server.dispatch(self.headers.get("X-Amz-Target", ""), _parse(content))
        except DynamoError as refusal:
            error = refusal
        except Exception as fault:
            if not isinstance(fault, WampError):  # a full or locked file explains itself
                traceback.print_exc()
            error = DynamoError("InternalServerError", str(fault), status=500)
        return error.status, error.to_json()

    def _refuse(self, error: DynamoError) -> None:
        """Answer without reading the body, and end the connection."""
        self.close_connection = True
        self._send_json(error.status, error.to_json())
        # Closing with input unread resets the connection, and the client would miss the answer.
        deadline = time.monotonic() + LINGER_SECONDS
        with suppress(OSError):
            self.connection.shutdown(socket.SHUT_WR)
            self.connection.settimeout(LINGER_SECONDS)
            while time.monotonic() < deadline and self.connection.recv(1 << 20):
                pass

    def _send_json(self, status: int, body: dict[str, Any]) -> None:
        content = json.dumps(body, separators=(",", ":")).encode()
        self._send(status, content, "application/x-amz-json-1.0")

    def _send(self, status: int, content: bytes, content_type: str) -> None:
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("x-amzn-RequestId", str(uuid.uuid4()))
        self.send_header("x-amz-crc32", str(zlib.crc32(content)))
        if self.close_connection:
            self.send_header("Connection", "close")
        self.end_headers()
        self.wfile.write(content)


def _parse(content: bytes) -> Any:
    try:
        return json.loads(content.decode(), parse_constant=_not_json)
    except RecursionError:
        raise malformed("The request body is nested too deeply") from None
    except ValueError as error:
        raise malformed(f"The request body is not JSON: {error}") from None


def _not_json(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not a JSON value")
