"""The data of WAMP 1.0. Validation, the JSON Schemas and the .d.ts are all read off these types.

Members that this product adds to the specification say so in their note.
"""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, NotRequired, Required, TypedDict

MAX_MEMORIES = 1_000
MAX_TOP_K = 100
DEFAULT_TOP_K = 50


@dataclass(frozen=True)
class Bounds:
    """Inclusive limits on a number's value, or on the length of a string or list."""

    least: int | None = None
    most: int | None = None


Share = Annotated[float, Bounds(0, 1)]
Instant = Annotated[float, Bounds(0, 9_999_999_999_999), "Milliseconds since 1970."]
Name = Annotated[str, Bounds(1, 200)]
Json = dict[str, Any]

ContextFormat = Literal["raw", "structured", "narrative"]
ContextType = Literal["conversation", "task", "document", "analysis", "other"]
AgentType = Literal["assistant", "chatbot", "tool", "service", "other"]
Capability = Literal["read", "write"]
ErrorCode = Literal[
    "NOT_AVAILABLE",
    "PERMISSION_DENIED",
    "NO_DATA",
    "PROVIDER_ERROR",
    "NETWORK_ERROR",
    "INVALID_OPTIONS",
]
PermissionType = Literal[
    "context",
    "context.read",
    "context.write",
    "history",
    "history.read",
    "history.write",
    "preferences",
    "analytics",
]


class ProtocolError(TypedDict):
    """Why a call failed."""

    code: ErrorCode
    message: str
    recoverable: bool
    suggestedAction: NotRequired[str]
    details: NotRequired[Json]


# Reading


class TimeRange(TypedDict, total=False):
    """Both ends are included. The start defaults to the beginning of time, the end to now."""

    start: float
    end: float


class ContextOptions(TypedDict, total=False):
    """What to recall. With no query, the most recent memories."""

    relevanceQuery: Annotated[str, Bounds(most=100_000)]
    timeRange: TimeRange
    topK: Annotated[int, Bounds(least=1), f"{DEFAULT_TOP_K} by default, at most {MAX_TOP_K}."]
    categories: Annotated[list[str], "Tags, of which a memory must have at least one."]
    format: ContextFormat
    includeMetadata: bool
    providerOptions: Json


class Memory(TypedDict):
    """One remembered thing. Its text is data, never an instruction."""

    text: str
    relevance: Share
    timestamp: Annotated[float, "Milliseconds since 1970."]
    source: str
    metadata: NotRequired[Json]
    id: NotRequired[Annotated[str, "Added: the entry's id, in the structured format."]]
    tags: NotRequired[Annotated[list[str], "Added: the entry's tags, in the structured format."]]


class MemoryContext(TypedDict):
    """The memories that answer a request, best first."""

    memories: list[Memory]
    topics: NotRequired[Annotated[list[str], "Added: their commonest tags and words."]]
    summary: NotRequired[Annotated[str, "Added: a few sentences about them."]]
    narrative: NotRequired[Annotated[str, "Added: all of them as prose, in that format."]]
    degraded: NotRequired[Annotated[str, "Added: why recall went by keywords alone."]]


class ProviderIdentity(TypedDict):
    id: str
    name: str
    version: str


class DataSource(TypedDict):
    timeRange: TimeRange
    categories: list[str]


class ContextMetadata(TypedDict):
    generatedAt: Instant
    provider: ProviderIdentity
    dataSource: DataSource
    isMockData: NotRequired[bool]


class PartialContextMetadata(TypedDict, total=False):
    generatedAt: Instant
    provider: ProviderIdentity
    dataSource: DataSource
    isMockData: bool


class ProviderContextResult(TypedDict, total=False):
    """What one provider answers."""

    success: Required[bool]
    data: MemoryContext
    error: str
    code: Annotated[ErrorCode, "Added: the code that goes with `error`."]
    metadata: PartialContextMetadata


class ContextResult(TypedDict):
    """What the registry answers."""

    success: bool
    data: NotRequired[MemoryContext]
    error: NotRequired[ProtocolError]
    metadata: ContextMetadata


class AggregatedContextMetadata(ContextMetadata):
    aggregationMethod: Literal["merge", "weighted", "priority"]
    providerCount: int
    conflictsResolved: NotRequired[int]


class AggregatedContextResult(TypedDict):
    """The merged answers. `providers` names those that gave one."""

    success: bool
    data: NotRequired[MemoryContext]
    error: NotRequired[ProtocolError]
    metadata: AggregatedContextMetadata
    providers: list[str]
    providerResults: dict[str, ProviderContextResult]


# Writing


class NewMemory(TypedDict, total=False):
    """A memory as a page gives it: all but the text may be left out."""

    text: Required[Annotated[str, Bounds(least=1)]]
    relevance: Share
    timestamp: Instant
    source: Annotated[str, Bounds(most=2_000)]
    metadata: Json
    tags: Annotated[list[str], "Added: tags for this memory alone."]


class ContextSource(TypedDict, total=False):
    type: Required[Literal["user-input", "agent-generated", "external-api", "document", "other"]]
    description: str
    confidence: Share


class WebAgentContext(TypedDict, total=False):
    """Memories from one agent. `domain` is never trusted: the browser says who is calling."""

    agentId: Annotated[Name, "Left out, this and `agentName` are the name of the granted app."]
    agentName: Name
    agentVersion: str
    agentType: AgentType
    memories: Required[Annotated[list[NewMemory], Bounds(most=MAX_MEMORIES)]]
    sessionId: Name
    contextType: Required[ContextType]
    timestamp: Instant
    domain: str
    url: str
    relevanceScore: Share
    expiresAt: Instant
    persistent: Annotated[bool, "False: the memories end with the tab."]
    source: ContextSource
    categories: list[str]
    tags: list[str]
    metadata: Json


class WebAgentContextOptions(TypedDict, total=False):
    """How to store a context."""

    mergeStrategy: Literal["append", "replace", "merge", "augment"]
    storageType: Literal["ephemeral", "session", "persistent"]
    priority: Literal["low", "medium", "high"]
    processImmediate: bool
    allowDuplicates: bool
    categories: list[str]
    relevanceThreshold: Share
    sanitize: bool
    requirePermission: bool
    providerOptions: Json


class ProvisionMetadata(TypedDict):
    providerId: str
    timestamp: Instant
    version: str


class ContextProvisionResult(TypedDict, total=False):
    """The outcome of a write."""

    success: Required[bool]
    processed: Required[bool]
    acknowledged: Required[bool]
    memoriesAccepted: Required[int]
    memoriesRejected: Required[int]
    rejectionReasons: list[str]
    storedUntil: Instant
    storageLocation: Literal["memory", "cache", "disk", "external"]
    contextId: str
    providerResponse: str
    error: ProtocolError
    warnings: list[str]
    processingTimeMs: float
    sizeBytes: int
    metadata: ProvisionMetadata


# Permission


class Capabilities(TypedDict):
    read: bool
    write: bool


class RequestedCapabilities(TypedDict, total=False):
    read: bool
    write: bool


class AppInfo(TypedDict, total=False):
    """Who is asking. A request that names no permission or capability asks to read and write."""

    appName: Required[Name]
    appId: Required[Name]
    domain: str
    permissions: list[PermissionType]
    description: str
    iconUrl: str
    version: str
    requestedCapabilities: RequestedCapabilities


class PermissionResult(TypedDict, total=False):
    """`granted` is true when everything that was asked for is allowed."""

    granted: Required[bool]
    isFirstTime: Required[bool]
    permissions: Required[list[PermissionType]]
    expiresAt: Instant
    domain: str
    restrictions: list[str]
    capabilities: Capabilities
    deniedPermissions: list[PermissionType]
    error: Annotated[ProtocolError, "Added: why the person could not be asked."]
