"""Embeddings from any OpenAI-compatible endpoint."""

import os
from collections.abc import Sequence
from typing import Any

from wamp_py.errors import InvalidInput, NotAvailable
from wamp_py.language.secrets import mask_text
from wamp_py.native.encodable import encodable
from wamp_py.native.extras import needs_extra
from wamp_py.urls import ServiceUrl, web_schemes

with needs_extra("openai", "Embeddings from an endpoint"):
    import openai

EXAMPLE = "openai://host/v1?model=text-embedding-3-small"
TEXTS_A_REQUEST = 64
TIMEOUT_SECONDS = 60


class OpenAIEmbedder:
    """An Embedder. The key, where the endpoint wants one, comes from OPENAI_API_KEY."""

    def __init__(self, url: str) -> None:
        parsed = ServiceUrl.parse(url, web_schemes("openai"), EXAMPLE, ("model", "dimensions"))
        self._model = parsed.options.get("model", "")
        if not (parsed.origin and self._model):
            raise InvalidInput(f"The embeddings URL needs a host and a model. Write {EXAMPLE}.")
        self.id = f"openai:{self._model}"
        self._options: dict[str, Any] = {}
        if (dimensions := parsed.options.get("dimensions")) is not None:
            if not dimensions.isdecimal():
                raise InvalidInput("In the embeddings URL, `dimensions` is a whole number.")
            self._options["dimensions"] = int(dimensions)
        self._endpoint = parsed.origin + (parsed.path.rstrip("/") or "/v1")
        self._client = openai.AsyncOpenAI(
            base_url=self._endpoint,
            api_key=os.environ.get("OPENAI_API_KEY") or "none",  # the client insists on one
            timeout=TIMEOUT_SECONDS,
        )

    async def generate_embedding(self, text: str) -> list[float]:
        return (await self.generate_embeddings([text]))[0]

    async def generate_embeddings(self, texts: Sequence[str]) -> list[list[float]]:
        embeddings: list[list[float]] = []
        for start in range(0, len(texts), TEXTS_A_REQUEST):
            embeddings += await self._request(texts[start : start + TEXTS_A_REQUEST])
        return embeddings

    async def close(self) -> None:
        await self._client.close()

    async def _request(self, texts: Sequence[str]) -> list[list[float]]:
        try:
            reply = await self._client.embeddings.create(
                model=self._model,
                input=encodable([mask_text(text) for text in texts]),
                encoding_format="float",
                **self._options,
            )
            # Some servers leave out the index, and keep the order instead.
            ordered = sorted(reply.data, key=lambda item: item.index or 0)
            embeddings = [[float(number) for number in item.embedding] for item in ordered]
        except openai.AuthenticationError:
            # Endpoints quote the key that they refuse, and this message may reach an agent.
            raise self._failure("it refused the key", "Set OPENAI_API_KEY") from None
        except openai.RateLimitError as error:
            raise self._failure("its rate limit was reached", "Wait, then retry") from error
        except openai.OpenAIError as error:
            raise self._failure(str(error)[:300], "Check the URL and the model") from error
        except (AttributeError, TypeError, ValueError) as error:
            raise self._failure("its reply holds no embeddings", "Check the URL's path") from error
        if len(embeddings) != len(texts):
            cause = f"it gave {len(embeddings)} embeddings for {len(texts)} texts"
            raise self._failure(cause, "Check that it takes a list as `input`")
        return embeddings

    def _failure(self, cause: str, advice: str) -> NotAvailable:
        return NotAvailable(f"The embeddings endpoint {self._endpoint} failed ({cause}). {advice}.")
