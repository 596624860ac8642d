"""What is known of each sentence model: where it is, how it is run, and how its scores are read."""

from dataclasses import dataclass, field
from typing import Literal

from wamp_py.ports import Model
from wamp_py.ranking.weights import ChangeWeights, Weights


@dataclass(frozen=True)
class Description:
    """The defaults suit most sentence models, and serve for one that is not described here."""

    repository: str = ""  # on Hugging Face
    revision: str | None = None
    weight_files: tuple[str, ...] = (
        "onnx/model_quantized.onnx",
        "onnx/model.onnx",
        "model_quantized.onnx",
        "model.onnx",
    )
    # Its id and width, if known, let a store open and be searched by keyword before the download.
    identity: tuple[str, int] | None = None
    max_tokens: int = 256
    pooling: Literal["mean", "first"] = "mean"
    query_prefix: str = ""
    text_prefix: str = ""
    languages: Literal["english", "many", "unknown"] = "unknown"
    similar_cosine: float = 0.5  # from here up, a new entry is said to resemble an old one
    duplicate_cosine: float = 0.85
    weights: Weights = field(default_factory=Weights)
    change_weights: ChangeWeights = field(default_factory=ChangeWeights)


ENGLISH = Description(
    repository="Xenova/all-MiniLM-L6-v2",
    revision="751bff37182d3f1213fa05d7196b954e230abad9",
    identity=("afdb6f1a0e45b715", 384),
    languages="english",
)
UNKNOWN = Description()


def description_of(model: Model) -> Description:
    """An adapter may carry one as `description`."""
    found = getattr(model, "description", None)
    return found if isinstance(found, Description) else UNKNOWN
