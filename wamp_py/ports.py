"""What the rules need from a platform. `browser` and `native` implement these."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float32]


class Model(Protocol):
    """Turns text into vectors. Its methods raise NotAvailable when it cannot.

    One that embeds several texts side by side says how many in an attribute, `workers`.
    """

    @property
    def id(self) -> str:
        """Differs whenever the vectors would. Known before the model has loaded."""

    @property
    def dimensions(self) -> int: ...

    @property
    def fault(self) -> str | None:
        """Like `unavailable`, but as things stand: it neither waits nor loads anything."""

    async def unavailable(self) -> str | None:
        """Wait for a model that is at hand; say why not if it is downloading or has failed."""

    async def embed(self, texts: Sequence[str]) -> Vector:
        """One unit-length row per text."""


class Reranker(Protocol):
    """A cross-encoder, which reads a question and a text together."""

    async def scores(self, question: str, texts: Sequence[str]) -> list[float] | None:
        """For each text, the log-odds that it answers. None while the model is not at hand."""


class Vault(Protocol):
    """JSON values kept outside the codex: grants, credentials and saved chats."""

    async def get(self, key: str) -> Any:
        """The value, or None."""

    async def items(self, prefix: str) -> dict[str, Any]:
        """Every key that starts with `prefix`, in order, with its value."""

    async def set(self, key: str, value: Any) -> None: ...

    async def delete(self, key: str) -> None: ...


@dataclass(frozen=True)
class Response:
    status: int
    headers: Mapping[str, str]  # names in lower case
    text: str


class Http(Protocol):
    """Requests to endpoints that the person chose: no cookies, and no redirect is followed."""

    async def request(
        self,
        method: str,
        url: str,
        *,
        headers: Mapping[str, str],
        body: str | None,
        timeout: float,
        on_text: Callable[[str], bool] | None = None,
    ) -> Response:
        """Raises NoReply when no whole reply can be read. Cancelling the task aborts it.

        `on_text` gets each piece of the body as it arrives, and returns whether to read on.
        """

    async def answers(self, url: str) -> bool:
        """Whether a server listens there, even one whose replies CORS keeps from being read."""
