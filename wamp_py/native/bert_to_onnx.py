"""Writes a BERT as an 8-bit ONNX graph, for a hub that serves only its safetensors."""

import json
import math
from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper, save_model
from safetensors.numpy import load_file

OPSET, IR_VERSION = 17, 8
ZERO_POINT = 128


def convert(safetensors: Path, config: Path, target: Path) -> None:
    """The graph takes one text. It gives a vector for each token, or a cross-encoder's score."""
    settings, weights = json.loads(config.read_bytes()), load_file(safetensors)
    graph = _Graph({name.removeprefix("bert."): each for name, each in weights.items()}, settings)
    inputs = ["input_ids", "token_type_ids"] if graph.gives_score else ["input_ids"]
    result, layers = graph.embeddings(*inputs), settings["num_hidden_layers"]
    for layer in range(layers):
        is_scored = graph.gives_score and layer == layers - 1
        result = graph.layer(result, f"encoder.layer.{layer}", first_token_only=is_scored)
    if graph.gives_score:
        result = graph.score(result)
    given = [helper.make_tensor_value_info(n, TensorProto.INT64, (1, "tokens")) for n in inputs]
    made = helper.make_tensor_value_info(result, TensorProto.FLOAT, None)
    model = helper.make_model(
        helper.make_graph(graph.nodes, "bert", given, [made], graph.constants),
        opset_imports=[helper.make_opsetid("", OPSET)],
        ir_version=IR_VERSION,
    )
    save_model(model, target, format="protobuf")


class _Graph:
    """Each method adds nodes, and returns the name of their result."""

    def __init__(self, weights: dict[str, Any], settings: dict[str, Any]) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []
        self.gives_score = "classifier.weight" in weights
        self._weights, self._settings = weights, settings

    def embeddings(self, ids: str, types: str | None = None) -> str:
        table, scales = _unsigned(self._weights["embeddings.word_embeddings.weight"], axis=1)
        rows = self._op("Cast", self._op("Gather", table, ids), to=TensorProto.FLOAT)
        words = self._op(
            "Mul", self._op("Sub", rows, np.float32(ZERO_POINT)), self._op("Gather", scales, ids)
        )
        places = self._weights["embeddings.position_embeddings.weight"]
        used = self._op("Slice", places, np.array([0]), self._op("Shape", ids, start=1))
        by_type = self._weights["embeddings.token_type_embeddings.weight"]
        used = self._op("Add", used, self._op("Gather", by_type, types) if types else by_type[0])
        return self._normalised_sum(words, used, "embeddings")

    def layer(self, every_token: str, name: str, *, first_token_only: bool) -> str:
        heads = self._settings["num_attention_heads"]
        width = self._settings["hidden_size"] // heads
        hidden = every_token
        if first_token_only:
            hidden = self._op("Gather", every_token, np.array([0]), axis=1)

        def by_head(tokens: str, part: str, order: list[int]) -> str:
            projected = self._dense(tokens, f"{name}.attention.self.{part}")
            split = self._op("Reshape", projected, np.array([1, -1, heads, width]))
            return self._op("Transpose", split, perm=order)

        queries = by_head(hidden, "query", [0, 2, 1, 3])
        scores = self._op("MatMul", queries, by_head(every_token, "key", [0, 2, 3, 1]))
        attention = self._op("Softmax", self._op("Mul", scores, np.float32(width**-0.5)))
        mixed = self._op("MatMul", attention, by_head(every_token, "value", [0, 2, 1, 3]))
        mixed = self._op("Transpose", mixed, perm=[0, 2, 1, 3])
        joined = self._op("Reshape", mixed, np.array([1, -1, heads * width]))
        output = f"{name}.attention.output"
        hidden = self._normalised_sum(hidden, self._dense(joined, f"{output}.dense"), output)
        inner = self._gelu(self._dense(hidden, f"{name}.intermediate.dense"))
        output = f"{name}.output"
        return self._normalised_sum(hidden, self._dense(inner, f"{output}.dense"), output)

    def score(self, first_token: str) -> str:
        return self._dense(self._op("Tanh", self._dense(first_token, "pooler.dense")), "classifier")

    def _dense(self, values: str, name: str) -> str:
        # Signed weights are quicker, but overflow without VNNI unless they keep to seven bits.
        # A score bears that; vectors must match those of the publisher's file.
        rounded, middle = (
            (_signed, np.int8(0)) if self.gives_score else (_unsigned, np.uint8(ZERO_POINT))
        )
        matrix, scales = rounded(self._weights[f"{name}.weight"].T, axis=0)
        small, scale, zero = (f"{name}.{part}" for part in ("input", "scale", "zero"))
        self.nodes.append(helper.make_node("DynamicQuantizeLinear", [values], [small, scale, zero]))
        product = self._op("MatMulInteger", small, matrix, zero, middle)
        product = self._op("Cast", product, to=TensorProto.FLOAT)
        scaled = self._op("Mul", product, self._op("Mul", scale, scales[0]))
        return self._op("Add", scaled, self._weights[f"{name}.bias"])

    def _gelu(self, values: str) -> str:
        curve = self._op("Erf", self._op("Div", values, np.float32(math.sqrt(2))))
        half = self._op("Mul", values, np.float32(0.5))
        return self._op("Mul", half, self._op("Add", curve, np.float32(1)))

    def _normalised_sum(self, one: str, other: str, name: str) -> str:
        scale, shift = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        total, epsilon = self._op("Add", one, other), self._settings["layer_norm_eps"]
        return self._op("LayerNormalization", total, scale, shift, epsilon=epsilon)

    def _op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        """An input is the name of a result, or an array."""
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        result = f"result{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [result], **attributes))
        return result

    def _constant(self, values: Any) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(values), name))
        return name


def _signed(matrix: Any, axis: int, largest: int = 63) -> tuple[Any, Any]:
    """Bytes, and a scale for each row or column."""
    scales = np.maximum(np.abs(matrix).max(axis=axis, keepdims=True), 1e-9) / largest
    return np.rint(matrix / scales).astype(np.int8), scales.astype(np.float32)


def _unsigned(matrix: Any, axis: int) -> tuple[Any, Any]:
    steps, scales = _signed(matrix, axis, 127)
    return (steps.astype(np.int16) + ZERO_POINT).astype(np.uint8), scales
