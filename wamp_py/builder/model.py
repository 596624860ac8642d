"""Finds the models that go into a build, and what the worker must know of them."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wamp_py.builder.cache import cached, digest
from wamp_py.errors import InvalidInput, NotAvailable
from wamp_py.models import RERANKER
from wamp_py.native.model_files import DEFAULT_MODEL, find_file, find_weights, identify

DEFAULT_HASHES = {
    "weights": "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
}
WIDTH_SETTINGS = ("hidden_size", "dim", "d_model")
DEFAULT_WIDTH = 384


@dataclass(frozen=True)
class ModelFiles:
    weights: bytes
    tokenizer: bytes  # JSON: the tokenizer's definition, then its settings.
    description: dict[str, Any]


def read_model(source: str) -> ModelFiles:
    """`source` is a tested model's name, a Hugging Face repository or a folder."""
    weights = find_weights(source).read_bytes()
    definition = find_file(source, ["tokenizer.json"]).read_bytes()
    if source == DEFAULT_MODEL:
        _check_pinned("weights", weights)
        _check_pinned("tokenizer.json", definition)
        weights = _coarser(weights)
    try:
        tokenizer = [json.loads(definition), _settings(source, "tokenizer_config.json")]
        config = _settings(source, "config.json")
    except ValueError as error:
        raise InvalidInput(f"The model {source} has a damaged JSON file: {error}.") from error
    identity, description = identify(source)
    return ModelFiles(
        weights,
        json.dumps(tokenizer, separators=(",", ":")).encode(),
        {
            "id": identity,
            "dimensions": next(filter(None, map(config.get, WIDTH_SETTINGS)), DEFAULT_WIDTH),
            "maxTokens": description.max_tokens,
            "description": description.to_json(),
        },
    )


def read_reranker() -> ModelFiles:
    definition = json.loads(find_file(RERANKER, ["tokenizer.json"]).read_bytes())
    packed = json.dumps([definition, {}], separators=(",", ":")).encode()
    return ModelFiles(find_weights(RERANKER).read_bytes(), packed, {})


def _coarser(weights: bytes) -> bytes:
    def make(path: Path) -> None:
        from wamp_py.builder.rounding import coarser  # onnx is slow to import

        path.write_bytes(coarser(weights))

    key = digest(weights, Path(__file__).with_name("rounding.py").read_bytes())
    return cached(f"models/coarser-{key}.onnx", make).read_bytes()


def _settings(source: str, name: str) -> Any:
    try:
        return json.loads(find_file(source, [name]).read_bytes())
    except NotAvailable:
        if source == DEFAULT_MODEL:
            raise
        return {}


def _check_pinned(name: str, content: bytes) -> None:
    if hashlib.sha256(content).hexdigest() != DEFAULT_HASHES[name]:
        raise NotAvailable(
            f"The {name} of {DEFAULT_MODEL} did not have the pinned hash. Delete that model "
            "from Hugging Face's cache (~/.cache/huggingface/hub) and build again."
        )
