"""The dumbest static host: a sub-path, no compression, no cache headers, and a strict CSP."""

import contextlib
import html
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import PurePosixPath
from urllib.parse import urlsplit

STRICT_CSP = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'"
FOLDER_PATH = "/some/site/agent-memory/"
HANG_UP = "hang up"
TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".wasm": "application/wasm",
    ".css": "text/css",
    ".png": "image/png",
    ".svg": "image/svg+xml",
}


class StaticHost:
    """Serves `folder` at `base`, and whatever is put in `files` at its own path.

    `requests` lists each (path, bytes sent). `faults` maps part of a path to a status code, to
    bytes served in its place, to a threading.Event that the reply waits for, or to HANG_UP.
    With `cut_every`, the line breaks each time that many more bytes have been sent. With `ranges`,
    a request for the rest of a file is honoured.
    """

    def __init__(self, folder, csp=STRICT_CSP, headers=None, cut_every=None, ranges=False):
        self.folder = folder
        self.headers = {**({"Content-Security-Policy": csp} if csp else {}), **(headers or {})}
        self.cut_every, self.ranges = cut_every, ranges
        self._sent = 0
        self.files = {}
        self.faults = {}
        self.requests = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.host = self
        self.port = self._server.server_port
        self.origin = f"http://127.0.0.1:{self.port}"
        self.base = self.origin + FOLDER_PATH
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    def script_tag(self, **data):
        """`script_tag(store="a")` has `data-store="a"`."""
        attributes = "".join(f' data-{name}="{html.escape(value)}"' for name, value in data.items())
        return f'<script src="{FOLDER_PATH}agent-memory.js"{attributes}></script>'

    def page(self, body="", *, head=None, **data):
        """The URL of a new plain page. Its head is the script tag, unless another is given."""
        head = self.script_tag(**data) if head is None else head
        return self.add(
            f"/pages/{len(self.files)}.html",
            '<!doctype html><html lang="en"><head><meta charset="utf-8"><title>A site</title>'
            f'<meta name="viewport" content="width=device-width, initial-scale=1">{head}</head>'
            f"<body><main><h1>A site</h1>{body}</main></body></html>",
        )

    def add(self, path, content):
        """Serves `content` at `path`, and gives its URL."""
        self.files[path] = content.encode() if isinstance(content, str) else content
        return self.origin + path

    def close(self):
        for fault in self.faults.values():
            if isinstance(fault, threading.Event):
                fault.set()
        self._server.shutdown()
        self._server.server_close()

    def until_cut(self, body):
        """As much of `body` as gets through."""
        if self.cut_every:
            body = body[: self.cut_every - self._sent % self.cut_every]
        self._sent += len(body)
        return body

    def reply_to(self, path):
        fault = next((fault for part, fault in list(self.faults.items()) if part in path), None)
        if fault == HANG_UP:
            return None, b""
        if isinstance(fault, int):
            return fault, b""
        if isinstance(fault, bytes):
            return 200, fault
        if fault:
            fault.wait()
        if path in self.files:
            return 200, self.files[path]
        file = self.folder / path.removeprefix(FOLDER_PATH)
        if path.startswith(FOLDER_PATH) and file.is_file():
            return 200, file.read_bytes()
        return (204 if path == "/favicon.ico" else 404), b""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        host = self.server.host
        path = urlsplit(self.path).path
        path += "index.html" if path.endswith("/") else ""
        status, body = host.reply_to(path)
        if status is None:
            return
        suffix = PurePosixPath(path).suffix or ".html"
        content_type = TYPES.get(suffix, "application/octet-stream")
        headers = {"Content-Type": content_type, "Content-Length": str(len(body)), **host.headers}
        if host.ranges and (wanted := re.fullmatch(r"bytes=(\d+)-", self.headers.get("Range", ""))):
            headers["Content-Range"] = f"bytes {wanted[1]}-{len(body) - 1}/{len(body)}"
            status, body = 206, body[int(wanted[1]) :]
            headers["Content-Length"] = str(len(body))
        body = host.until_cut(body)
        host.requests.append((path, len(body)))
        with contextlib.suppress(ConnectionError):
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass
