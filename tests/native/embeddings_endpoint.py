"""A scripted OpenAI-compatible embeddings endpoint."""

import asyncio
import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from wamp_py import HashEmbedder


class EmbeddingsEndpoint(ThreadingHTTPServer):
    """Answers with `reply` (status, body) while that is set, and otherwise with embeddings."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"openai://127.0.0.1:{self.server_port}/v1?model=scripted"
        self.dimensions = 48
        self.reply = None
        self.requests = []

    def embed(self, request):
        embedder = HashEmbedder(request.get("dimensions", self.dimensions))
        vectors = asyncio.run(embedder.generate_embeddings(request["input"]))
        # Backwards and not of unit length, both of which the protocol allows.
        data = [
            {"index": index, "embedding": [3 * number for number in vector]}
            for index, vector in enumerate(vectors)
        ]
        return 200, {"object": "list", "data": data[::-1]}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers["Authorization"], request))
        status, body = self.server.reply or self.server.embed(request)
        payload = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(payload)))
        self.send_header("X-Should-Retry", "false")
        self.end_headers()
        self.wfile.write(payload)

    def log_message(self, *args):
        pass
