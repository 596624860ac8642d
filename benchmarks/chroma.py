"""The native peer: `python -m benchmarks.chroma import|search|export FOLDER FILE-OR-QUERY`.

The environment names the model's files, so that this process imports nothing of wamp-py.
"""

import json
import os
import sys
import uuid
from pathlib import Path

import chromadb
import numpy as np
import onnxruntime
from tokenizers import Tokenizer, Truncation


class Chroma:
    def __init__(self, folder):
        self._client = chromadb.PersistentClient(
            folder, chromadb.Settings(anonymized_telemetry=False)
        )
        self.collection = self._client.get_or_create_collection("memory", embedding_function=None)
        self._session = None

    def add(self, texts):
        step = self._client.get_max_batch_size()
        for some in (texts[start : start + step] for start in range(0, len(texts), step)):
            ids = [uuid.uuid4().hex for _ in some]
            self.collection.add(ids, [self._embed(text) for text in some], documents=some)

    def search(self, query):
        return self.collection.query([self._embed(query)], n_results=5)["documents"][0]

    def _embed(self, text):
        if not self._session:
            tokenizer = Tokenizer.from_file(os.environ["PEER_TOKENIZER"])
            tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=256)
            self._tokenizer = tokenizer.compile()
            options = onnxruntime.SessionOptions()
            # Or its idle threads would spin while wamp-py takes its turn.
            options.add_session_config_entry("session.intra_op.allow_spinning", "0")
            self._session = onnxruntime.InferenceSession(os.environ["PEER_MODEL"], options)
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        total = self._session.run(None, inputs)[0][0].sum(axis=0)
        return total / np.linalg.norm(total)


if __name__ == "__main__":
    verb, folder, argument = sys.argv[1:]
    chroma = Chroma(folder)
    if verb == "import":
        chroma.add([each["text"] for each in json.loads(Path(argument).read_bytes())])
    elif verb == "export":
        Path(argument).write_text(json.dumps(chroma.collection.get()), encoding="utf-8")
    else:
        print(*chroma.search(argument), sep="\n")
