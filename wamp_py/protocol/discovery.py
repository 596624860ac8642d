"""The types with which WAMP providers and the registry describe themselves, and their events."""

from typing import Literal, NotRequired, Required, TypedDict

from wamp_py.protocol.types import Instant, Json


class SupportedOptions(TypedDict, total=False):
    relevanceQuery: bool
    timeRange: bool
    topK: bool
    format: bool
    categories: bool


class ProviderCapabilities(TypedDict, total=False):
    supportedOptions: Required[SupportedOptions]
    maxTopK: int
    formats: list[str]
    categories: list[str]
    customOptions: Json


class ProviderInfo(TypedDict, total=False):
    providerId: Required[str]
    providerName: Required[str]
    version: Required[str]
    description: str
    author: str
    website: str
    storeUrl: str
    supportUrl: str
    privacyPolicyUrl: str
    features: Required[list[str]]
    permissions: Required[list[str]]


class ProviderStatus(TypedDict):
    providerId: str
    providerName: str
    version: str
    available: bool
    permissionGranted: bool
    capabilities: list[str]
    lastSeen: NotRequired[Instant]


class ProtocolStatus(TypedDict):
    available: bool
    providerCount: int
    providers: list[ProviderStatus]
    protocolVersion: str
    features: list[str]


class RecommendedProvider(TypedDict):
    providerId: str
    providerName: str
    description: str
    storeUrl: str
    features: list[str]
    rating: NotRequired[float]
    userCount: NotRequired[str]
    iconUrl: NotRequired[str]


class InstallationInfo(TypedDict):
    available: bool
    recommendedProviders: NotRequired[list[RecommendedProvider]]
    alternativeOptions: NotRequired[list[str]]


class InstallDialogOptions(TypedDict, total=False):
    title: str
    message: str
    theme: Literal["light", "dark", "auto"]
    position: Literal["top", "bottom", "center"]
    providers: list[str]
    showAlternatives: bool


class ProviderSelectionCriteria(TypedDict, total=False):
    preferredProviders: list[str]
    requiredFeatures: list[str]
    minVersion: str
    maxAge: float


class ProtocolEventData(TypedDict):
    """The `detail` of every event."""

    providerId: str
    timestamp: Instant
    metadata: NotRequired[Json]


class PermissionEventData(ProtocolEventData):
    domain: str
    permissions: list[str]
    granted: bool


class ContextProvidedEventData(ProtocolEventData):
    source: str
    contextType: str


class ContextReceivedEventData(ProtocolEventData):
    source: str
    processed: bool


class ContextProcessedEventData(ProtocolEventData):
    source: str
    result: str


EVENTS: dict[str, type] = {
    "agentMemoryReady": ProtocolEventData,
    "agentMemoryProviderRegistered": ProtocolEventData,
    "agentMemoryProviderUnregistered": ProtocolEventData,
    "agentMemoryPermissionGranted": PermissionEventData,
    "agentMemoryPermissionRevoked": PermissionEventData,
    "agentMemoryContextProvided": ContextProvidedEventData,
    "agentMemoryContextReceived": ContextReceivedEventData,
    "agentMemoryContextProcessed": ContextProcessedEventData,
}
