"""A loopback server for a built folder."""

from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from wamp_py.errors import InvalidInput, NotAvailable

# Named here, because Windows' registry often calls a script text/plain, which browsers refuse.
MIME_TYPES = {
    ".bin": "application/octet-stream",
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json",
    ".mjs": "text/javascript; charset=utf-8",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".ts": "text/plain; charset=utf-8",
    ".txt": "text/plain; charset=utf-8",
    ".wasm": "application/wasm",
    ".webmanifest": "application/manifest+json",
    ".whl": "application/zip",
}


class _Handler(SimpleHTTPRequestHandler):
    extensions_map = MIME_TYPES

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")  # A rebuild shows on the next reload.
        super().end_headers()

    def handle(self) -> None:
        with suppress(ConnectionError):  # The page was closed in mid-download.
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        """A line for each file would bury the address."""


def static_server(folder: Path, port: int) -> ThreadingHTTPServer:
    if not folder.is_dir():
        raise InvalidInput(f"{folder} is not a folder. Make one with `wamp-py build {folder}`.")
    try:
        return ThreadingHTTPServer(("127.0.0.1", port), partial(_Handler, directory=str(folder)))
    except (OSError, OverflowError) as error:
        raise NotAvailable(
            f"Port {port} cannot be used ({error}). Choose another with --port."
        ) from error
