"""One app's use of memory. Each call asks for permission on first need, and never raises."""

import logging
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, cast

from wamp_py.browser.client import discovery, page
from wamp_py.browser.client.helpers import now_ms
from wamp_py.browser.client.providers import MockProvider, Provider, Result
from wamp_py.errors import InvalidInput
from wamp_py.protocol.types import (
    AgentType,
    AppInfo,
    Capability,
    ContextOptions,
    ContextProvisionResult,
    ContextResult,
    NewMemory,
    PermissionResult,
    WebAgentContext,
    WebAgentContextOptions,
)

log = logging.getLogger(__name__)


@dataclass(kw_only=True)
class MemoryClient:
    """Options go in a dict under WAMP's names, or as keywords under Python's (`top_k=5`)."""

    app_name: str
    app_id: str
    mock_mode: bool = False
    show_install_prompt: bool = True
    theme: str = "auto"
    preferred_provider: str | None = None
    debug: bool = False
    # True fills `counts`; a function also hears each call. Nothing is sent.
    analytics: bool | Callable[[dict[str, Any]], object] = False
    agent_type: AgentType = "assistant"
    agent_version: str | None = None
    enable_write: bool = False
    session_id: str | None = None
    counts: Counter[str] = field(default_factory=Counter, init=False)

    def __post_init__(self) -> None:
        if not self.app_name or len(self.app_id) < 3:
            raise InvalidInput("Give an app_name, and an app_id of at least 3 characters.")

    @property
    def available(self) -> bool:
        return self.mock_mode or discovery.is_available()

    @property
    def provider(self) -> Provider | None:
        return next(iter(self._candidates()), None)

    @property
    def providers_installed(self) -> bool:
        return self.provider is not None

    @property
    def permission_granted(self) -> bool:
        return self._provider_for("read").is_granted()

    def has_permission(self, capability: Capability) -> bool:
        return self._provider_for(capability).is_granted(capability)

    async def request_permission(self, app_info: AppInfo | None = None) -> PermissionResult:
        asking = self._provider_for("read").request_permission(app_info or self._app_info("read"))
        return await self._observed("request_permission", asking)

    async def get_context(
        self, options: ContextOptions | None = None, **keywords: Any
    ) -> ContextResult:
        provider = await self._allowed("read")
        return await self._observed("get_context", provider.get_context(_merged(options, keywords)))

    async def provide_context(
        self,
        context: Mapping[str, Any],
        options: WebAgentContextOptions | None = None,
        **keywords: Any,
    ) -> ContextProvisionResult:
        agent = {
            "agentId": self.app_id,
            "agentName": self.app_name,
            "agentType": self.agent_type,
            "agentVersion": self.agent_version,
            "sessionId": self.session_id,
            "timestamp": now_ms(),
            "domain": page.window() and page.window().location.hostname,
        }
        known = {name: value for name, value in agent.items() if value is not None}
        whole = cast(WebAgentContext, {"memories": [], **known, **context})
        provider = await self._allowed("write")
        writing = provider.provide_context(whole, _merged(options, keywords))
        return await self._observed("provide_context", writing)

    async def contribute_memory(
        self, memories: Sequence[NewMemory], source: str | None = None
    ) -> ContextProvisionResult:
        provider = await self._allowed("write")
        writing = provider.contribute_memory(memories, source or self.app_name)
        return await self._observed("contribute_memory", writing)

    @cached_property
    def _mock(self) -> Provider:
        return MockProvider()

    def _candidates(self) -> Sequence[Provider]:
        if self.mock_mode:
            return [self._mock]
        return sorted(discovery.providers(), key=lambda each: each.id != self.preferred_provider)

    def _provider_for(self, capability: Capability) -> Provider:
        able = (each for each in self._candidates() if capability == "read" or each.can_write)
        return next(able, Provider())

    def _app_info(self, capability: Capability) -> AppInfo:
        write = self.enable_write or capability == "write"
        return {
            "appName": self.app_name,
            "appId": self.app_id,
            "requestedCapabilities": {"read": True, "write": write},
        }

    async def _allowed(self, capability: Capability) -> Provider:
        """The provider to call, once the person has had the chance to allow it."""
        provider = self._provider_for(capability)
        if not provider.is_granted(capability):
            await provider.request_permission(self._app_info(capability))
        return provider

    async def _observed(self, name: str, call: Awaitable[Result]) -> Result:
        started = now_ms()
        result = await call
        success = bool(result.get("success", result.get("granted")))
        event = {
            "name": name,
            "success": success,
            "code": result.get("error", {}).get("code"),
            "timestamp": started,
            "durationMs": now_ms() - started,
        }
        if self.debug:
            print("[wamp]", event)
        if self.analytics:
            self.counts.update([name] if success else [name, "errors"])
        if callable(self.analytics):
            try:
                self.analytics(event)
            except Exception:
                log.exception("The analytics callback failed.")
        return result


async def init_memory_client(**config: Any) -> MemoryClient:
    """Takes MemoryClient's fields, and waits up to two seconds for a registry to appear."""
    client = MemoryClient(**config)
    if not client.mock_mode:
        await discovery.wait_for_protocol()
    if client.show_install_prompt and not client.providers_installed:
        page.show_install_prompt(client.theme)
    return client


def _merged(options: Mapping[str, Any] | None, keywords: Mapping[str, Any]) -> Any:
    def camel_case(name: str) -> str:
        first, *rest = name.split("_")
        return first + "".join(word.capitalize() for word in rest)

    return {**(options or {}), **{camel_case(name): value for name, value in keywords.items()}}
