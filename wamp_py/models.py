"""What is known of each sentence model: how it is run, and how its scores are read."""

from typing import Any, Literal, NamedTuple

from wamp_py.errors import InvalidInput
from wamp_py.language.replacing import Signs
from wamp_py.ports import Model, Vector
from wamp_py.ranking.weights import Weights


class Description(NamedTuple):
    """The defaults suit most sentence models. A model's folder may set any in `wamp-model.json`."""

    max_tokens: int = 256
    pooling: Literal["mean", "first"] = "mean"
    query_prefix: str = ""
    text_prefix: str = ""
    languages: Literal["english", "many", "unknown"] = "unknown"
    rounds_vectors: bool = False  # whether its ranking survives one byte for each dimension
    similar_cosine: float = 0.5  # from here up, a new entry is said to resemble an old one
    duplicate_cosine: float = 0.85
    weights: Weights = Weights()
    change_weights: Signs = Signs()

    def prefixed(self, text: str) -> str:
        """A query comes with its own prefix."""
        is_query = self.query_prefix and text.startswith(self.query_prefix)
        return text if is_query else self.text_prefix + text

    def pooled(self, tokens: Vector) -> Vector:
        """One unit vector, from a vector for each token."""
        total = tokens[0] if self.pooling == "first" else tokens.sum(axis=0)
        unit: Vector = total / (total @ total) ** 0.5
        return unit

    def to_json(self) -> dict[str, Any]:
        nested = {name: getattr(self, name)._asdict() for name in ("weights", "change_weights")}
        return self._asdict() | nested


class NamedModel(NamedTuple):
    """A model that has been tested, on Hugging Face."""

    repository: str
    revision: str
    onnx_file: str
    # Known beforehand, so that a store opens, and is searched by keyword, without the download.
    id: str
    dimensions: int
    description: Description


NAMED_MODELS = {
    "english": NamedModel(
        repository="Xenova/all-MiniLM-L6-v2",
        revision="751bff37182d3f1213fa05d7196b954e230abad9",
        onnx_file="onnx/model_quantized.onnx",
        id="afdb6f1a0e45b715",
        dimensions=384,
        description=Description(languages="english", rounds_vectors=True),
    ),
    "multilingual": NamedModel(
        repository="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        revision="e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        onnx_file="onnx/model_quint8_avx2.onnx",
        id="multilingual-minilm-l12",  # for the publisher's ONNX file, and for one made here
        dimensions=384,
        description=Description(
            max_tokens=128,
            languages="many",
            rounds_vectors=True,
            duplicate_cosine=0.88,
            # Its other weights came out close to the default model's.
            change_weights=Signs(base=-5.0, cosine=6.7, shared_words=2.0, shared_if_long=5.1),
        ),
    ),
}
RERANKER = NamedModel(
    repository="cross-encoder/ms-marco-MiniLM-L6-v2",
    revision="233902d25c440f23af6f7d6e94d2946bac0bee0a",
    onnx_file="onnx/model_quint8_avx2.onnx",
    id="ms-marco-minilm-l6",
    dimensions=1,
    description=Description(max_tokens=192, languages="english"),
)
_KINDS = {int: "a whole number", float: "a number", str: "a string", bool: "true or false"}
_CHOICES = {"pooling": ("mean", "first"), "languages": ("english", "many", "unknown")}


def description_of(model: Model) -> Description:
    """An adapter may carry one as `description`."""
    found = getattr(model, "description", None)
    return found if isinstance(found, Description) else Description()


def description_from_json(given: Any) -> Description:
    """What is left out keeps its default. Raises InvalidInput."""
    described: Description = _overridden(Description(), given, "A model's description")
    return described


def _overridden(default: Any, given: Any, name: str) -> Any:
    if isinstance(default, tuple) and isinstance(given, dict):
        fields = default._asdict()  # type: ignore[attr-defined]
        if unknown := given.keys() - fields.keys():
            raise InvalidInput(f"{name} has no `{min(unknown)}`. It takes: {', '.join(fields)}.")
        changed = {key: _overridden(fields[key], value, key) for key, value in given.items()}
        return type(default)(**fields | changed)
    if name in _CHOICES and given not in _CHOICES[name]:
        raise InvalidInput(f"`{name}` must be one of: {', '.join(_CHOICES[name])}.")
    if type(given) is not type(default) and (type(given), type(default)) != (int, float):
        raise InvalidInput(
            f"{name} must be {_KINDS.get(type(default), 'an object')}, not {given!r}."
        )
    return given
