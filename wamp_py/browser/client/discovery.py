"""Helpers that work on the registry itself. A registry or provider is the page's own object."""

import asyncio
import re
import time
from collections.abc import Sequence
from typing import Any

from wamp_py.browser.client import page
from wamp_py.browser.client.providers import PageProvider
from wamp_py.protocol.discovery import ProtocolStatus
from wamp_py.protocol.types import AppInfo, ContextOptions, ContextResult, PermissionResult

POLL_SECONDS = 0.025


def is_available() -> bool:
    return page.registry() is not None


def providers() -> list[PageProvider]:
    """The default one first."""
    registry = page.registry()
    return [] if registry is None else [PageProvider(each) for each in registry.getProviders()]


async def wait_for_protocol(timeout: float = 2.0) -> Any:
    """`window.agentMemory`, or None if it does not appear within `timeout` seconds."""
    deadline = time.monotonic() + timeout
    while page.window() is not None and not is_available() and time.monotonic() < deadline:
        await asyncio.sleep(POLL_SECONDS)
    return page.registry()


async def get_protocol_status() -> ProtocolStatus | None:
    registry = await wait_for_protocol(1.0)
    return None if registry is None else page.from_page(registry.getStatus())


def select_best_provider(
    preferred_providers: Sequence[str] = (),
    required_features: Sequence[str] = (),
    min_version: str = "",
) -> PageProvider | None:
    """The first preferred provider among those that meet the criteria."""
    fit = {
        provider.id: provider
        for provider in providers()
        if set(required_features) <= set(provider.features)
        and _numbers(provider.version) >= _numbers(min_version)
    }
    return next((fit[id_] for id_ in [*preferred_providers, *fit] if id_ in fit), None)


def get_provider_by_name(name: str) -> PageProvider | None:
    return next((each for each in providers() if each.name.casefold() == name.casefold()), None)


async def get_context_safely(
    options: ContextOptions | None = None, provider_id: str | None = None
) -> ContextResult | None:
    """Never asks and never raises. None where there is no such provider."""
    provider = next((each for each in providers() if provider_id in (None, each.id)), None)
    return await provider.get_context(options or {}) if provider else None


def check_all_permissions() -> dict[str, bool]:
    return {provider.id: provider.is_granted() for provider in providers()}


async def request_all_permissions(app_info: AppInfo) -> dict[str, PermissionResult]:
    return {provider.id: await provider.request_permission(app_info) for provider in providers()}


def _numbers(version: str) -> list[int]:
    return [int(part) for part in re.findall(r"\d+", version)]
