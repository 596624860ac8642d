"""A bucket's CORS rule, in front of rclone's S3 server, which wants even a preflight signed."""

import http.client
import threading
from contextlib import closing, contextmanager
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

from tests.sync import rclone


@contextmanager
def serving(kind, root, origin=None):
    """As `rclone.serving`, for pages of `origin`, or of none."""
    if kind == "webdav":
        with rclone.serving(kind, root, *(["--allow-origin", origin] if origin else [])) as server:
            yield server
        return
    with rclone.serving(kind, root) as server, ThreadingHTTPServer(("127.0.0.1", 0), Rule) as front:
        front.behind, front.origin = server.host, origin
        threading.Thread(target=front.serve_forever, args=[0.02], daemon=True).start()
        address = server.target.address.replace(server.host, f"127.0.0.1:{front.server_port}")
        try:
            yield SimpleNamespace(target=replace(server.target, address=address))
        finally:
            front.shutdown()


class Rule(BaseHTTPRequestHandler):
    """It allows what the manual's rule does, and passes requests on with their signatures."""

    def do_OPTIONS(self):
        self.answer(200, b"")

    def pass_on(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        with closing(http.client.HTTPConnection(self.server.behind)) as connection:
            connection.request(self.command, self.path, body, dict(self.headers))
            reply = connection.getresponse()
            self.answer(reply.status, reply.read())

    do_GET = do_HEAD = do_PUT = do_DELETE = pass_on

    def answer(self, status, body):
        self.send_response(status)
        if self.server.origin:
            self.send_header("Access-Control-Allow-Origin", self.server.origin)
            self.send_header("Access-Control-Allow-Methods", "GET, PUT, DELETE")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
