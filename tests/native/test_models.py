"""Which model made a store's vectors, and what happens when a model fails or changes."""

import asyncio
import json
import shutil

import numpy as np
import pytest

import wamp_py
from wamp_py import HashEmbedder, InvalidInput, NotAvailable
from wamp_py.native.model import OnnxModel
from wamp_py.native.model_files import DEFAULT_MODEL, WEIGHTS, find_file


@pytest.fixture(params=["sqlite", "sqlite+qdrant", "dynamodb"])
def place(request, tmp_path, qdrant_url):
    if request.param == "dynamodb":
        return {"db": request.getfixturevalue("dynamodb_url")}
    return {"db": tmp_path / "memory.db", "vectors": qdrant_url if "+" in request.param else None}


class Backwards(HashEmbedder):
    """Another model of the same size."""

    def __init__(self):
        super().__init__(32)
        self.id = "backwards"

    async def generate_embeddings(self, texts):
        return [row[::-1] for row in await super().generate_embeddings(texts)]


@pytest.mark.parametrize("other", [HashEmbedder(64), Backwards()], ids=["size", "model"])
async def test_another_model_is_refused_or_reembeds_and_never_mixes(place, other):
    async with await wamp_py.open_async_store(**place, model=HashEmbedder(32)) as store:
        id = await store.store_memory("The mill burned")
    with pytest.raises(InvalidInput, match=r"hashing-32.*reembed"):
        await wamp_py.open_async_store(**place, model=other)

    expected = pytest.approx(await other.generate_embedding("The mill burned"))
    async with await wamp_py.open_async_store(**place, model=other, reembed=True) as store:
        assert (await store.get_memory(id)).embedding == expected
        result = await store.call_tool("recall_lore", {"query": "mill"})
        assert result["entries"][0]["id"] == id
        assert "degraded" not in result
    if place.get("vectors"):
        vectors = wamp_py.open_vector_store(place["vectors"])
        assert (await vectors.get_memory(id)).embedding == expected
        await vectors.close()
    with pytest.raises(InvalidInput, match="reembed"):
        await wamp_py.open_async_store(**place, model=HashEmbedder(32))


async def test_a_process_left_on_the_old_model_adds_no_vectors(place):
    old = await wamp_py.open_async_store(place["db"], model=HashEmbedder(32))
    new = await wamp_py.open_async_store(**place, model=HashEmbedder(64), reembed=True)
    async with old, new:
        id = await old.store_memory("The mill burned")
        await old.ping()
        assert (await old.get_memory(id)).embedding is None
        assert [memory.id for memory in await old.search_similar("mill")] == [id]
        await new.ping()
        assert len((await new.get_memory(id)).embedding) == 64


async def test_writes_outlast_the_endpoint_and_gain_vectors_later(place, endpoint, caplog):
    async with await wamp_py.open_async_store(**place, model=endpoint.url) as store:
        endpoint.reply = 500, {"error": {"message": "overloaded"}}
        id = await store.store_memory("The mill burned")
        assert "overloaded" in caplog.text
        result = await store.call_tool("recall_lore", {"query": "mill"})
        assert result["entries"][0]["id"] == id
        assert "keywords" in result["degraded"]
        with pytest.raises(NotAvailable, match="overloaded"):
            await store.ping()

    endpoint.reply = None
    async with await wamp_py.open_async_store(**place, model=endpoint.url) as store:
        async with asyncio.timeout(60):
            while not (memory := await store.get_memory(id)).embedding:
                await asyncio.sleep(0.01)
        assert np.linalg.norm(memory.embedding) == pytest.approx(1)


async def test_an_endpoint_that_changes_its_size_is_noticed(tmp_path, endpoint):
    async with await wamp_py.open_async_store(tmp_path / "db", model=endpoint.url) as store:
        endpoint.dimensions = 20
        assert (await store.get_memory(await store.store_memory("mill"))).embedding is None
    with pytest.raises(InvalidInput, match=r"\(48 dimensions\)"):
        await wamp_py.open_async_store(tmp_path / "db", model=endpoint.url)


async def test_the_endpoint_gets_the_key_model_and_size(endpoint, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "test-key")
    embedder = wamp_py.open_embedder(f"{endpoint.url}&dimensions=8")
    assert len(await embedder.generate_embedding("mill")) == 8
    ((path, authorization, body),) = endpoint.requests
    assert (path, authorization, body["model"]) == ("/v1/embeddings", "Bearer test-key", "scripted")


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((401, {"error": {"message": "Incorrect key: test-key"}}), "refused the key"),
        ((429, {}), "rate limit"),
        ((404, {"error": {"message": "no such model"}}), "no such model"),
        ((200, {"hello": "world"}), "holds no embeddings"),
        ((200, {"data": [{"embedding": [1]}]}), "1 embeddings for 2 texts"),
    ],
)
async def test_an_endpoints_fault_is_named(endpoint, reply, cause):
    endpoint.reply = reply
    with pytest.raises(NotAvailable, match=cause) as raised:
        await wamp_py.open_embedder(endpoint.url).generate_embeddings(["a", "b"])
    assert "test-key" not in str(raised.value)


async def test_the_default_model_in_a_folder_is_the_same_model(tmp_path):
    with pytest.raises(NotAvailable, match=r"has no .*model\.onnx"):
        OnnxModel(tmp_path)
    for names in (WEIGHTS, ["tokenizer.json"]):
        shutil.copy(find_file(DEFAULT_MODEL, names), tmp_path)
    default, copied = OnnxModel(), OnnxModel(tmp_path)
    assert (copied.id, copied.dimensions) == (default.id, default.dimensions)
    assert np.array_equal(await copied.embed(["mill \ud800"]), await default.embed(["mill \ud800"]))

    (tmp_path / "model_quantized.onnx").write_text("half a download")
    with pytest.raises(NotAvailable, match="did not load"):
        OnnxModel(tmp_path)


async def test_a_models_folder_may_describe_it(tmp_path):
    for names in (WEIGHTS, ["tokenizer.json"]):
        shutil.copy(find_file(DEFAULT_MODEL, names), tmp_path)

    def described(description):
        (tmp_path / "wamp-model.json").write_text(json.dumps(description))
        return OnnxModel(tmp_path)

    default, reweighted = OnnxModel(), described({"weights": {"keywords": 1}})
    assert (reweighted.id, reweighted.description.weights.keywords) == (default.id, 1)
    prefixed = described({"text_prefix": "passage: ", "query_prefix": "query: "})
    expected = await default.embed(["passage: mill", "query: mill"])
    assert np.array_equal(await prefixed.embed(["mill", "query: mill"]), expected)
    first = described({"pooling": "first"})
    assert (await first.embed(["mill"]))[0] @ (await default.embed(["mill"]))[0] < 0.9
    assert len({default.id, prefixed.id, first.id}) == 3

    for wrong, cause in [
        ({"pooling": "max"}, "one of: mean, first"),
        ({"weights": {"colour": 1}}, "has no `colour`"),
        ({"max_tokens": "many"}, "whole number"),
        ([], "must be an object"),
    ]:
        with pytest.raises(InvalidInput, match=f"wamp-model.json.*{cause}"):
            described(wrong)
