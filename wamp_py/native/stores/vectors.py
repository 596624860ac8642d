"""What the vector stores share: which vectors they take, and which memories a search admits."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from wamp_py.errors import InvalidInput
from wamp_py.memory.metadata_filters import matcher
from wamp_py.native.stores.values import Filter, SearchParams, check_limit, check_list
from wamp_py.ports import Vector


def unit_rows(embeddings: Sequence[Sequence[float] | None], dimensions: int | None) -> Vector:
    """At least one embedding, all of `dimensions` numbers or else as many as the first."""
    for embedding in embeddings:
        if embedding is None:
            raise InvalidInput("A vector store needs each memory's `embedding`. Use an Embedder.")
        dimensions = dimensions or len(embedding)
        if len(embedding) != dimensions:
            raise InvalidInput(
                f"An embedding has {len(embedding)} dimensions where the others have "
                f"{dimensions}. Make them all with one model."
            )
    rows = np.array(embeddings, np.float32)
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    if not (np.isfinite(lengths).all() and lengths.all()):
        raise InvalidInput("An embedding has to be finite numbers, and not all zero.")
    return np.asarray(rows / lengths, np.float32)


def relevance(cosine: float) -> float:
    return min(max(float(cosine), 0.0), 1.0)


def metadata_test(
    params: SearchParams, *, knows_tags: bool = False
) -> Callable[[Mapping[str, Any] | None], bool]:
    """Also checks the rest of `params`."""
    if not isinstance(params, SearchParams):
        raise InvalidInput("`params` is a SearchParams, such as SearchParams(limit=10).")
    check_limit(params.limit)
    check_list(params.types, "types")
    if params.tags and not knows_tags:
        raise InvalidInput("A vector store keeps no tags. Search by them through `open_store`.")
    check_list(params.tags, "tags")
    if not all(isinstance(each, Filter) for each in params.filters):
        raise InvalidInput('`filters` is a list, such as [Filter("year", "gte", 2020)].')
    return matcher([asdict(each) for each in params.filters])
