"""A page that holds Orama and the bare model, for comparison."""

import json
import subprocess

from tests.browser.support import ROOT
from wamp_py.builder.downloads import ONNXRUNTIME
from wamp_py.builder.model import read_model
from wamp_py.language.english import STOP_WORDS
from wamp_py.native.model_files import DEFAULT_MODEL

BUNDLE = ["npx", "esbuild", "benchmarks/web/peer.js", "--bundle", "--format=esm"]
BUNDLE += ["--external:module", "--external:worker_threads"]  # what onnxruntime needs under Node


class Peer:
    def __init__(self, chromium, host):
        """`host` must have no Content Security Policy."""
        self._host = host
        model = read_model(DEFAULT_MODEL)
        host.add("/weights", model.weights)
        host.add("/tokenizer", model.tokenizer)
        host.add("/wasm", ONNXRUNTIME.member("dist/ort-wasm-simd-threaded.wasm"))
        script = subprocess.run(BUNDLE, cwd=ROOT, check=True, capture_output=True).stdout
        tag = f'<script type="module" src="{host.add("/peer.js", script)}"></script>'
        self.page = chromium.open(host.page(head=tag))

    def fill(self, texts, vectors):
        files = {
            "textsPath": self._host.add("/texts", json.dumps(texts)),
            "vectorsPath": self._host.add("/vectors", vectors.astype("<f4").tobytes()),
        }
        self._call("fill", files | {"stopWords": sorted(STOP_WORDS)})

    def embed(self, text):
        """`{ms, vector}`."""
        return self._call("timeEmbedding", text)

    def find(self, **options):
        """`{ms, rows}`, of Orama's top ten."""
        return self._call("find", options)

    def _call(self, name, argument):
        return self.page.evaluate("([name, argument]) => peer[name](argument)", [name, argument])
