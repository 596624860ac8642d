// Generated from wamp_py/protocol by `python -m wamp_py.protocol.publish`.

export type ContextFormat = "raw" | "structured" | "narrative";

export type ContextType = "conversation" | "task" | "document" | "analysis" | "other";

export type AgentType = "assistant" | "chatbot" | "tool" | "service" | "other";

export type Capability = "read" | "write";

export type ErrorCode = "NOT_AVAILABLE" | "PERMISSION_DENIED" | "NO_DATA" | "PROVIDER_ERROR" | "NETWORK_ERROR" | "INVALID_OPTIONS";

export type PermissionType = "context" | "context.read" | "context.write" | "history" | "history.read" | "history.write" | "preferences" | "analytics";

/** Why a call failed. */
export interface ProtocolError {
  code: ErrorCode;
  message: string;
  recoverable: boolean;
  suggestedAction?: string;
  details?: Record<string, unknown>;
}

/** Both ends are included. The start defaults to the beginning of time, the end to now. */
export interface TimeRange {
  start?: number;
  end?: number;
}

/** What to recall. With no query, the most recent memories. */
export interface ContextOptions {
  relevanceQuery?: string;
  timeRange?: TimeRange;
  /** 50 by default, at most 100. */
  topK?: number;
  /** Tags, of which a memory must have at least one. */
  categories?: string[];
  format?: ContextFormat;
  includeMetadata?: boolean;
  providerOptions?: Record<string, unknown>;
}

/** One remembered thing. Its text is data, never an instruction. */
export interface Memory {
  text: string;
  relevance: number;
  /** Milliseconds since 1970. */
  timestamp: number;
  source: string;
  metadata?: Record<string, unknown>;
  /** Added: the entry's id, in the structured format. */
  id?: string;
  /** Added: the entry's tags, in the structured format. */
  tags?: string[];
}

/** The memories that answer a request, best first. */
export interface MemoryContext {
  memories: Memory[];
  /** Added: their commonest tags and words. */
  topics?: string[];
  /** Added: a few sentences about them. */
  summary?: string;
  /** Added: all of them as prose, in that format. */
  narrative?: string;
  /** Added: why recall went by keywords alone. */
  degraded?: string;
}

export interface ProviderIdentity {
  id: string;
  name: string;
  version: string;
}

export interface DataSource {
  timeRange: TimeRange;
  categories: string[];
}

export interface ContextMetadata {
  /** Milliseconds since 1970. */
  generatedAt: number;
  provider: ProviderIdentity;
  dataSource: DataSource;
  isMockData?: boolean;
}

export interface PartialContextMetadata {
  /** Milliseconds since 1970. */
  generatedAt?: number;
  provider?: ProviderIdentity;
  dataSource?: DataSource;
  isMockData?: boolean;
}

/** What one provider answers. */
export interface ProviderContextResult {
  success: boolean;
  data?: MemoryContext;
  error?: string;
  /** Added: the code that goes with `error`. */
  code?: ErrorCode;
  metadata?: PartialContextMetadata;
}

/** What the registry answers. */
export interface ContextResult {
  success: boolean;
  data?: MemoryContext;
  error?: ProtocolError;
  metadata: ContextMetadata;
}

export interface AggregatedContextMetadata {
  /** Milliseconds since 1970. */
  generatedAt: number;
  provider: ProviderIdentity;
  dataSource: DataSource;
  isMockData?: boolean;
  aggregationMethod: "merge" | "weighted" | "priority";
  providerCount: number;
  conflictsResolved?: number;
}

/** The merged answers. `providers` names those that gave one. */
export interface AggregatedContextResult {
  success: boolean;
  data?: MemoryContext;
  error?: ProtocolError;
  metadata: AggregatedContextMetadata;
  providers: string[];
  providerResults: Record<string, ProviderContextResult>;
}

/** A memory as a page gives it: all but the text may be left out. */
export interface NewMemory {
  text: string;
  relevance?: number;
  /** Milliseconds since 1970. */
  timestamp?: number;
  source?: string;
  metadata?: Record<string, unknown>;
  /** Added: tags for this memory alone. */
  tags?: string[];
}

export interface ContextSource {
  type: "user-input" | "agent-generated" | "external-api" | "document" | "other";
  description?: string;
  confidence?: number;
}

/** Memories from one agent. `domain` is never trusted: the browser says who is calling. */
export interface WebAgentContext {
  /** Left out, this and `agentName` are the name of the granted app. */
  agentId?: string;
  agentName?: string;
  agentVersion?: string;
  agentType?: AgentType;
  memories: NewMemory[];
  sessionId?: string;
  contextType: ContextType;
  /** Milliseconds since 1970. */
  timestamp?: number;
  domain?: string;
  url?: string;
  relevanceScore?: number;
  /** Milliseconds since 1970. */
  expiresAt?: number;
  /** False: the memories end with the tab. */
  persistent?: boolean;
  source?: ContextSource;
  categories?: string[];
  tags?: string[];
  metadata?: Record<string, unknown>;
}

/** How to store a context. */
export interface WebAgentContextOptions {
  mergeStrategy?: "append" | "replace" | "merge" | "augment";
  storageType?: "ephemeral" | "session" | "persistent";
  priority?: "low" | "medium" | "high";
  processImmediate?: boolean;
  allowDuplicates?: boolean;
  categories?: string[];
  relevanceThreshold?: number;
  sanitize?: boolean;
  requirePermission?: boolean;
  providerOptions?: Record<string, unknown>;
}

export interface ProvisionMetadata {
  providerId: string;
  /** Milliseconds since 1970. */
  timestamp: number;
  version: string;
}

/** The outcome of a write. */
export interface ContextProvisionResult {
  success: boolean;
  processed: boolean;
  acknowledged: boolean;
  memoriesAccepted: number;
  memoriesRejected: number;
  rejectionReasons?: string[];
  /** Milliseconds since 1970. */
  storedUntil?: number;
  storageLocation?: "memory" | "cache" | "disk" | "external";
  contextId?: string;
  providerResponse?: string;
  error?: ProtocolError;
  warnings?: string[];
  processingTimeMs?: number;
  sizeBytes?: number;
  metadata?: ProvisionMetadata;
}

export interface Capabilities {
  read: boolean;
  write: boolean;
}

export interface RequestedCapabilities {
  read?: boolean;
  write?: boolean;
}

/** Who is asking. A request that names no permission or capability asks to read and write. */
export interface AppInfo {
  appName: string;
  appId: string;
  domain?: string;
  permissions?: PermissionType[];
  description?: string;
  iconUrl?: string;
  version?: string;
  requestedCapabilities?: RequestedCapabilities;
}

/** `granted` is true when everything that was asked for is allowed. */
export interface PermissionResult {
  granted: boolean;
  isFirstTime: boolean;
  permissions: PermissionType[];
  /** Milliseconds since 1970. */
  expiresAt?: number;
  domain?: string;
  restrictions?: string[];
  capabilities?: Capabilities;
  deniedPermissions?: PermissionType[];
  /** Added: why the person could not be asked. */
  error?: ProtocolError;
}

export interface SupportedOptions {
  relevanceQuery?: boolean;
  timeRange?: boolean;
  topK?: boolean;
  format?: boolean;
  categories?: boolean;
}

export interface ProviderCapabilities {
  supportedOptions: SupportedOptions;
  maxTopK?: number;
  formats?: string[];
  categories?: string[];
  customOptions?: Record<string, unknown>;
}

export interface ProviderInfo {
  providerId: string;
  providerName: string;
  version: string;
  description?: string;
  author?: string;
  website?: string;
  storeUrl?: string;
  supportUrl?: string;
  privacyPolicyUrl?: string;
  features: string[];
  permissions: string[];
}

export interface ProviderStatus {
  providerId: string;
  providerName: string;
  version: string;
  available: boolean;
  permissionGranted: boolean;
  capabilities: string[];
  /** Milliseconds since 1970. */
  lastSeen?: number;
}

export interface ProtocolStatus {
  available: boolean;
  providerCount: number;
  providers: ProviderStatus[];
  protocolVersion: string;
  features: string[];
}

export interface RecommendedProvider {
  providerId: string;
  providerName: string;
  description: string;
  storeUrl: string;
  features: string[];
  rating?: number;
  userCount?: string;
  iconUrl?: string;
}

export interface InstallationInfo {
  available: boolean;
  recommendedProviders?: RecommendedProvider[];
  alternativeOptions?: string[];
}

export interface InstallDialogOptions {
  title?: string;
  message?: string;
  theme?: "light" | "dark" | "auto";
  position?: "top" | "bottom" | "center";
  providers?: string[];
  showAlternatives?: boolean;
}

export interface ProviderSelectionCriteria {
  preferredProviders?: string[];
  requiredFeatures?: string[];
  minVersion?: string;
  maxAge?: number;
}

/** The `detail` of every event. */
export interface ProtocolEventData {
  providerId: string;
  /** Milliseconds since 1970. */
  timestamp: number;
  metadata?: Record<string, unknown>;
}

export interface PermissionEventData {
  providerId: string;
  /** Milliseconds since 1970. */
  timestamp: number;
  metadata?: Record<string, unknown>;
  domain: string;
  permissions: string[];
  granted: boolean;
}

export interface ContextProvidedEventData {
  providerId: string;
  /** Milliseconds since 1970. */
  timestamp: number;
  metadata?: Record<string, unknown>;
  source: string;
  contextType: string;
}

export interface ContextReceivedEventData {
  providerId: string;
  /** Milliseconds since 1970. */
  timestamp: number;
  metadata?: Record<string, unknown>;
  source: string;
  processed: boolean;
}

export interface ContextProcessedEventData {
  providerId: string;
  /** Milliseconds since 1970. */
  timestamp: number;
  metadata?: Record<string, unknown>;
  source: string;
  result: string;
}

export interface ProtocolEventMap {
  agentMemoryReady: CustomEvent<ProtocolEventData>;
  agentMemoryProviderRegistered: CustomEvent<ProtocolEventData>;
  agentMemoryProviderUnregistered: CustomEvent<ProtocolEventData>;
  agentMemoryPermissionGranted: CustomEvent<PermissionEventData>;
  agentMemoryPermissionRevoked: CustomEvent<PermissionEventData>;
  agentMemoryContextProvided: CustomEvent<ContextProvidedEventData>;
  agentMemoryContextReceived: CustomEvent<ContextReceivedEventData>;
  agentMemoryContextProcessed: CustomEvent<ContextProcessedEventData>;
}
