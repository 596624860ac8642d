"""Large stores for the speed benchmark.

Embedding 100,000 texts in a browser takes most of an hour, and an exact search takes as long on any
vectors. So the stores are written by the same Python on CPython, with random vectors, and their
records are copied into IndexedDB.
"""

import asyncio
import json
import struct

import numpy as np

from wamp_py.builder.model import read_model
from wamp_py.language.english import STOP_WORDS
from wamp_py.memory.call import Call
from wamp_py.memory.clock import system_clock
from wamp_py.memory.core import local_memory
from wamp_py.memory.values.entry import NewEntry
from wamp_py.models import NAMED_MODELS
from wamp_py.native.model_files import DEFAULT_MODEL
from wamp_py.testing import HashingModel, MemoryStorage

TURNS_IN_A_SESSION = 25
SPEAKERS = ("Ada", "Bo")

COPY_IN = """async ([name, head, paths]) => {
  const settled = (request, event) => new Promise((resolve, reject) => {
    request[event] = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
  const database = await settled(indexedDB.open(name), "onsuccess");
  const write = (store, change) => {
    const transaction = database.transaction(store, "readwrite");
    change(transaction.objectStore(store));
    return settled(transaction, "oncomplete");
  };
  for (const store of ["records", "segments"]) await write(store, (values) => values.clear());
  for (const [store, path] of paths) {
    const view = new DataView(await (await fetch(path)).arrayBuffer());
    await write(store, (values) => {
      for (let at = 0; at < view.byteLength; at += 8 + view.getUint32(at + 4)) {
        const value = view.buffer.slice(at + 8, at + 8 + view.getUint32(at + 4));
        values.put(new Uint8Array(value), view.getUint32(at));
      }
    });
  }
  await write("head", (values) => values.put(head, 0));
  database.close();
}"""


class Sentences:
    """Of about 20 English words in Zipf's proportions."""

    def __init__(self, seed):
        self._chance = np.random.default_rng(seed)
        model = read_model(DEFAULT_MODEL)
        vocabulary = json.loads(model.tokenizer)[0]["model"]["vocab"]
        words = [word for word in vocabulary if word.isascii() and word.isalpha() and len(word) > 2]
        self._words = np.array(sorted(STOP_WORDS) + [w for w in words if w not in STOP_WORDS])
        self._odds = np.cumsum(1 / (np.arange(len(self._words)) + 30))
        self._model_id = model.description["id"]

    def sentence(self):
        drawn = self._chance.random(self._chance.integers(12, 28)) * self._odds[-1]
        return " ".join(self._words[self._odds.searchsorted(drawn)])


class Corpus(Sentences):
    """A store of such sentences. Half are turns."""

    def __init__(self, size):
        super().__init__(size)
        self.texts = [self.sentence() for _ in range(size)]
        self.texts[size // 2 :] = [
            f"{SPEAKERS[row % 2]}: {text}" for row, text in enumerate(self.texts[size // 2 :])
        ]
        self.vectors = self._chance.standard_normal((size, 384), np.float32)
        self.vectors /= np.linalg.norm(self.vectors, axis=1, keepdims=True)
        self._storage = asyncio.run(self._store())

    def question(self):
        """Eight words, six of them from one entry."""
        words = self.texts[self._chance.integers(len(self.texts))].split()
        return f"what about {' '.join(words[2:8])}?"

    def copy_into(self, page, host, store="default"):
        """The store's database must exist, and no engine may have it open."""
        paths = []
        for name in ("records", "segments"):
            values, step = (
                list(getattr(self._storage, name).items()),
                5000 if name == "records" else 8,
            )
            for start in range(0, len(values), step):
                framed = (
                    struct.pack(">II", key, len(data)) + data
                    for key, data in values[start : start + step]
                )
                paths.append((name, host.add(f"/copy/{name}/{start}", b"".join(framed))))
        page.evaluate(COPY_IN, [f"wamp-py:{store}", json.dumps(self._storage.head), paths])
        for _, url in paths:
            del host.files[url.removeprefix(host.origin)]

    async def _store(self):
        rows, storage, model = iter(self.vectors), MemoryStorage(), HashingModel()

        async def embed(texts):
            return np.array([next(rows) for _ in texts])

        model.id, model.embed = self._model_id, embed
        model.description = NAMED_MODELS["english"].description
        memory, codex = local_memory(storage, model)
        await memory.open()
        size, now = len(self.texts), system_clock()
        drafts = [
            NewEntry(
                text,
                tags=[f"topic {row % 40}"],
                created=now - (size - row) * 60_000,
                session=f"session {row // TURNS_IN_A_SESSION}" if row >= size // 2 else None,
            )
            for row, text in enumerate(self.texts)
        ]
        for start in range(0, size, 1000):
            await memory.entries.record_many(Call(), drafts[start : start + 1000])
        await codex.database.pack()
        return storage
