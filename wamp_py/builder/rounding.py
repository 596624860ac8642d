"""Rounds the default model's weights more coarsely, so that they pack into two thirds of the room.

The file keeps its shape and the model its id: its vectors stand in for the published model's, in
one store. `benchmarks/rounding.py` measures that. Only whole numbers are used, so every machine
builds the same bytes.
"""

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import numpy_helper

TABLE = "embeddings.word_embeddings.weight"
TABLE_STEP = 4
# The start and end marks, and ASCII's characters. Their vectors are short, and in every text.
EXACT_TOKENS = [*range(100, 104), *range(999, 1067)]
# For a layer's query, key, value, output, and its two wide matrices.
LAYER_STEPS = (7, 7, 3, 3, 3, 3)
# These few of the 384 dimensions carry up to half of what goes into a layer's matrices.
EXACT_DIMENSIONS = [63, 99, 127, 157, 223, 267, 319, 338, 363]


def coarser(weights: bytes) -> bytes:
    model = onnx.load_from_string(weights)
    tensors = {tensor.name: tensor for tensor in model.graph.initializer}
    zero = int(numpy_helper.to_array(tensors[f"{TABLE}_zero_point"]))
    _round(tensors[f"{TABLE}_quantized"], TABLE_STEP, EXACT_TOKENS, zero)
    matrices = [tensors[n.input[1]] for n in model.graph.node if n.op_type == "MatMulInteger"]
    # The exporter numbered them in the order of LAYER_STEPS.
    for position, matrix in enumerate(sorted(matrices, key=lambda each: each.name)):
        _round(matrix, LAYER_STEPS[position % len(LAYER_STEPS)], EXACT_DIMENSIONS)
    return bytes(model.SerializeToString())


def _round(tensor: onnx.TensorProto, step: int, exact_rows: list[int], zero: int = 0) -> None:
    before: NDArray[np.integer] = numpy_helper.to_array(tensor)
    after = (before.astype(np.int16) - zero + step // 2) // step * step + zero
    after[exact_rows] = before[exact_rows]
    tensor.raw_data = after.clip(before.min(), before.max()).astype(before.dtype).tobytes()
