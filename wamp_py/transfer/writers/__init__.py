"""One writer per export format. Each turns a stream of saved records into a stream of text."""

from collections.abc import AsyncIterator
from typing import Any

Records = AsyncIterator[tuple[str, dict[str, Any]]]  # each with its kind
