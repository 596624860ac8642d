"""What a client can talk to: a provider in the page, or sample memories."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar, cast

from wamp_py.browser.client import page
from wamp_py.browser.client.helpers import now_ms
from wamp_py.protocol.types import (
    DEFAULT_TOP_K,
    AppInfo,
    Capability,
    ContextMetadata,
    ContextOptions,
    ContextProvisionResult,
    ContextResult,
    ErrorCode,
    Memory,
    NewMemory,
    PermissionResult,
    WebAgentContext,
    WebAgentContextOptions,
)

Result = TypeVar("Result", bound=Mapping[str, Any])


class Provider:
    """Stands for there being no provider: every call fails with NOT_AVAILABLE."""

    id, name, version = "none", "None", "0.0.0"
    can_write = False

    def is_granted(self, capability: Capability | None = None) -> bool:
        return False

    async def request_permission(self, app_info: AppInfo) -> PermissionResult:
        refused: PermissionResult = {"granted": False, "isFirstTime": False, "permissions": []}
        return await self._call(refused, "requestPermission", app_info)

    async def get_context(self, options: ContextOptions) -> ContextResult:
        failed: ContextResult = {"success": False, "metadata": self._metadata(options)}
        return await self._call(failed, "getContext", options)

    async def provide_context(
        self, context: WebAgentContext, options: WebAgentContextOptions
    ) -> ContextProvisionResult:
        failed = _written(context["memories"], success=False)
        return await self._call(failed, "provideContext", context, options)

    async def contribute_memory(
        self, memories: Sequence[NewMemory], source: str
    ) -> ContextProvisionResult:
        failed = _written(memories, success=False)
        return await self._call(failed, "contributeMemory", list(memories), source)

    async def _call(self, failed: Result, method: str, *arguments: object) -> Result:
        """The provider's result, or else `failed` with an error."""
        absent = "No memory provider is in this page. Add one, or use mock_mode."
        return _with_error(failed, "NOT_AVAILABLE", absent)

    def _metadata(self, options: ContextOptions) -> ContextMetadata:
        return {
            "generatedAt": now_ms(),
            "provider": {"id": self.id, "name": self.name, "version": self.version},
            "dataSource": {
                "timeRange": options.get("timeRange", {}),
                "categories": options.get("categories", []),
            },
        }


class PageProvider(Provider):
    """One of the registry's providers. What it throws comes back as a failed result."""

    def __init__(self, provider: Any) -> None:
        self._provider = provider
        self.id, self.name = provider.providerId, provider.providerName
        self.version = provider.version
        self.can_write = hasattr(provider, "provideContext")

    @property
    def features(self) -> list[str]:
        return list(self._provider.getProviderInfo().features)

    def is_granted(self, capability: Capability | None = None) -> bool:
        return bool(self._provider.isPermissionGranted(None, capability))

    async def _call(self, failed: Result, method: str, *arguments: object) -> Result:
        try:
            crossed = [page.to_page(argument) for argument in arguments]
        except (TypeError, ValueError) as error:
            return _with_error(failed, "INVALID_OPTIONS", f"The arguments must be JSON: {error}.")
        try:
            answer = await getattr(page.registry(), method)(*crossed, self.id)
            return cast(Result, page.from_page(answer))
        except Exception as error:  # someone else's registry may throw anything
            return _with_error(failed, "PROVIDER_ERROR", str(error))


class MockProvider(Provider):
    """Allows everything, and keeps what it is given beside a few samples."""

    id, name, version = "mock", "Mock provider", "1.0.0"
    can_write = True

    def __init__(self) -> None:
        self._memories: list[Memory] = []
        self._keep([{"text": text} for text in _SAMPLES], "mock")

    def is_granted(self, capability: Capability | None = None) -> bool:
        return True

    async def request_permission(self, app_info: AppInfo) -> PermissionResult:
        return {
            "granted": True,
            "isFirstTime": False,
            "permissions": ["context.read", "context.write"],
            "capabilities": {"read": True, "write": True},
        }

    async def get_context(self, options: ContextOptions) -> ContextResult:
        asked = _words(options.get("relevanceQuery", ""))
        ranked = sorted(self._memories, key=lambda one: len(asked & _words(one["text"])))[::-1]
        metadata = self._metadata(options)
        metadata["isMockData"] = True
        memories = ranked[: options.get("topK", DEFAULT_TOP_K)]
        return {"success": True, "data": {"memories": memories}, "metadata": metadata}

    async def provide_context(
        self, context: WebAgentContext, options: WebAgentContextOptions
    ) -> ContextProvisionResult:
        return await self.contribute_memory(context["memories"], context.get("agentName", ""))

    async def contribute_memory(
        self, memories: Sequence[NewMemory], source: str
    ) -> ContextProvisionResult:
        self._keep(memories, source)
        return _written(memories, success=True) | {"storageLocation": "memory"}

    def _keep(self, memories: Sequence[NewMemory], source: str) -> None:
        defaults = {"relevance": 0.8, "timestamp": now_ms(), "source": source}
        self._memories += [cast(Memory, {**defaults, **memory}) for memory in memories]


_SAMPLES = (
    "Is cleaning a year of weather readings with pandas",
    "Prefers short answers with one worked example",
    "Teaches a statistics class on Tuesday evenings",
)


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


def _with_error(failed: Result, code: ErrorCode, message: str) -> Result:
    error = {"code": code, "message": message, "recoverable": code != "PROVIDER_ERROR"}
    return cast(Result, {**failed, "error": error})


def _written(memories: Sequence[NewMemory], *, success: bool) -> ContextProvisionResult:
    return {
        "success": success,
        "processed": success,
        "acknowledged": success,
        "memoriesAccepted": len(memories) if success else 0,
        "memoriesRejected": 0 if success else len(memories),
    }
