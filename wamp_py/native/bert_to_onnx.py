"""Writes a BERT encoder as an 8-bit ONNX graph, for a hub that serves only its safetensors."""

import json
import math
from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper, save_model
from safetensors.numpy import load_file

OPSET, IR_VERSION = 17, 8
ZERO_POINT = 128  # Unsigned weights: signed ones overflow on processors without VNNI.


def convert(safetensors: Path, config: Path, target: Path) -> None:
    """The graph takes one text's `input_ids`, and gives a vector for each token."""
    settings = json.loads(config.read_bytes())
    graph = _Graph(load_file(safetensors), settings)
    hidden = graph.embeddings("input_ids")
    for layer in range(settings["num_hidden_layers"]):
        hidden = graph.layer(hidden, f"encoder.layer.{layer}")
    ids = helper.make_tensor_value_info("input_ids", TensorProto.INT64, (1, "tokens"))
    shape = (1, "tokens", settings["hidden_size"])
    vectors = helper.make_tensor_value_info(hidden, TensorProto.FLOAT, shape)
    model = helper.make_model(
        helper.make_graph(graph.nodes, "bert", [ids], [vectors], graph.constants),
        opset_imports=[helper.make_opsetid("", OPSET)],
        ir_version=IR_VERSION,
    )
    save_model(model, target, format="protobuf")


class _Graph:
    """Each method adds nodes, and returns the name of their result."""

    def __init__(self, weights: dict[str, Any], settings: dict[str, Any]) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []
        self._weights, self._settings = weights, settings

    def embeddings(self, ids: str) -> str:
        table, scales = _quantised(self._weights["embeddings.word_embeddings.weight"], axis=1)
        rows = self._op("Cast", self._op("Gather", table, ids), to=TensorProto.FLOAT)
        words = self._op(
            "Mul", self._op("Sub", rows, np.float32(ZERO_POINT)), self._op("Gather", scales, ids)
        )
        places = self._weights["embeddings.position_embeddings.weight"]
        places = places + self._weights["embeddings.token_type_embeddings.weight"][0]
        used = self._op("Slice", places, np.array([0]), self._op("Shape", ids, start=1))
        return self._normalised_sum(words, used, "embeddings")

    def layer(self, hidden: str, name: str) -> str:
        heads = self._settings["num_attention_heads"]
        width = self._settings["hidden_size"] // heads

        def by_head(part: str, order: list[int]) -> str:
            projected = self._dense(hidden, f"{name}.attention.self.{part}")
            split = self._op("Reshape", projected, np.array([1, -1, heads, width]))
            return self._op("Transpose", split, perm=order)

        scores = self._op("MatMul", by_head("query", [0, 2, 1, 3]), by_head("key", [0, 2, 3, 1]))
        attention = self._op("Softmax", self._op("Mul", scores, np.float32(width**-0.5)))
        mixed = self._op("MatMul", attention, by_head("value", [0, 2, 1, 3]))
        mixed = self._op("Transpose", mixed, perm=[0, 2, 1, 3])
        joined = self._op("Reshape", mixed, np.array([1, -1, heads * width]))
        output = f"{name}.attention.output"
        hidden = self._normalised_sum(hidden, self._dense(joined, f"{output}.dense"), output)
        inner = self._gelu(self._dense(hidden, f"{name}.intermediate.dense"))
        output = f"{name}.output"
        return self._normalised_sum(hidden, self._dense(inner, f"{output}.dense"), output)

    def _dense(self, values: str, name: str) -> str:
        matrix, scales = _quantised(self._weights[f"{name}.weight"].T, axis=0)
        small, scale, zero = (f"{name}.{part}" for part in ("input", "scale", "zero"))
        self.nodes.append(helper.make_node("DynamicQuantizeLinear", [values], [small, scale, zero]))
        product = self._op("MatMulInteger", small, matrix, zero, np.uint8(ZERO_POINT))
        product = self._op("Cast", product, to=TensorProto.FLOAT)
        scaled = self._op("Mul", product, self._op("Mul", scale, scales[0]))
        return self._op("Add", scaled, self._weights[f"{name}.bias"])

    def _gelu(self, values: str) -> str:
        curve = self._op("Erf", self._op("Mul", values, np.float32(1 / math.sqrt(2))))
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


def _quantised(matrix: Any, axis: int) -> tuple[Any, Any]:
    """Bytes, and a scale for each row or column."""
    scales = np.maximum(np.abs(matrix).max(axis=axis, keepdims=True), 1e-9) / 127
    return (np.rint(matrix / scales) + ZERO_POINT).astype(np.uint8), scales.astype(np.float32)
