/** The client and provider SDKs. The protocol's data types are generated into protocol.d.ts. */

import type {
  AgentType,
  AggregatedContextResult,
  AppInfo,
  Capability,
  ContextOptions,
  ContextProvisionResult,
  ContextResult,
  ContextType,
  ErrorCode,
  InstallationInfo,
  InstallDialogOptions,
  Memory,
  MemoryContext,
  NewMemory,
  PermissionResult,
  ProtocolEventMap,
  ProtocolStatus,
  ProviderCapabilities,
  ProviderContextResult,
  ProviderInfo,
  ProviderSelectionCriteria,
  TimeRange,
  WebAgentContext,
  WebAgentContextOptions,
} from "./protocol.js";
import type { ObserveOptions, WampPy } from "./wamp-py.js";

export type * from "./protocol.js";
export type * from "./wamp-py.js";

declare global {
  interface Window {
    agentMemory?: AgentMemoryRegistry;
    wampPy?: WampPy;
  }
  interface WindowEventMap extends ProtocolEventMap {}
}

// The protocol's objects

export interface MemoryProvider {
  readonly providerId: string;
  readonly providerName: string;
  readonly version: string;
  /** Added: how long getAggregatedContext waits for this provider. 3,000 by default. */
  readonly timeoutMs?: number;
  getCapabilities(): ProviderCapabilities;
  getProviderInfo(): ProviderInfo;
  /** With no capability: whether the site may do either. */
  isPermissionGranted(domain?: string, capability?: Capability): boolean;
  requestPermission(appInfo: AppInfo): Promise<PermissionResult>;
  getContext(options?: ContextOptions): Promise<ProviderContextResult>;
  provideContext?(
    context: WebAgentContext,
    options?: WebAgentContextOptions,
  ): Promise<ContextProvisionResult>;
  contributeMemory?(memories: NewMemory[], source: string): Promise<ContextProvisionResult>;
}

/** `window.agentMemory`. A call that names no provider goes to the default one. */
export interface AgentMemoryRegistry {
  readonly version: string;
  readonly spec: string;
  readonly providers: Map<string, MemoryProvider>;
  registerProvider(provider: MemoryProvider): void;
  unregisterProvider(providerId: string): boolean;
  /** The default provider first, then in the order they registered. */
  getProviders(): MemoryProvider[];
  getProvider(providerId: string): MemoryProvider | undefined;
  /** Added. False if no provider has that id. */
  setDefaultProvider?(providerId: string): boolean;
  getStatus(): ProtocolStatus;
  getInstallationInfo(): InstallationInfo;
  showInstallDialog?(options?: InstallDialogOptions): void;
  getContext(options?: ContextOptions, providerId?: string): Promise<ContextResult>;
  getAggregatedContext(options?: ContextOptions): Promise<AggregatedContextResult>;
  provideContext(
    context: WebAgentContext,
    options?: WebAgentContextOptions,
    providerId?: string,
  ): Promise<ContextProvisionResult>;
  contributeMemory(
    memories: NewMemory[],
    source: string,
    providerId?: string,
  ): Promise<ContextProvisionResult>;
  isPermissionGranted(providerId?: string, domain?: string): boolean;
  requestPermission(appInfo: AppInfo, providerId?: string): Promise<PermissionResult>;
  addEventListener(event: string, listener: (event: CustomEvent) => void): void;
  removeEventListener(event: string, listener: (event: CustomEvent) => void): void;
  dispatchEvent(event: Event): boolean;
}

// Client

export interface AnalyticsEvent {
  /** The SDK function that was called. */
  name: string;
  success: boolean;
  code?: ErrorCode;
  durationMs: number;
  timestamp: number;
}

export interface MemorySDKConfig {
  /** Shown to the person when permission is asked. */
  appName: string;
  /** At least three characters. It is the `agentId` of what the client provides. */
  appId: string;
  /** Answer from sample memories, with no provider and no dialog. */
  mockMode?: boolean;
  /** Suggest an extension when there is no provider. True by default. */
  showInstallPrompt?: boolean;
  theme?: InstallDialogOptions["theme"];
  /** The id of the provider to use, where it is installed. */
  preferredProvider?: string;
  /** Log each call to the console. */
  debug?: boolean;
  /** Count calls in `client.analytics.counts`; a function also hears each. Nothing is sent. */
  analytics?: boolean | ((event: AnalyticsEvent) => void);
  agentType?: AgentType;
  agentVersion?: string;
  /** Ask to write along with the first read, to spare the person a second dialog. */
  enableWrite?: boolean;
  sessionId?: string;
}

/** Its members are live: they follow providers and grants as those come and go. */
export interface MemoryClient {
  readonly available: boolean;
  readonly providersInstalled: boolean;
  readonly permissionGranted: boolean;
  readonly provider: MemoryProvider | null;
  readonly config: MemorySDKConfig;
  /** Calls by function name, and `errors`. Empty unless `analytics` is on. */
  readonly analytics: { readonly counts: Record<string, number> };
  showInstallPrompt(options?: InstallPromptOptions): void;
}

export interface InstallPromptOptions extends InstallDialogOptions {
  provider?: { name: string; storeUrl: string };
  showCloseButton?: boolean;
  autoHideDelay?: number;
}

export function initMemoryClient(config: MemorySDKConfig): Promise<MemoryClient>;
/** Asks for permission on first need, as do provideContext and contributeMemory. */
export function getContext(client: MemoryClient, options?: ContextOptions): Promise<ContextResult>;
export function provideContext(
  client: MemoryClient,
  context: WebAgentContext,
  options?: WebAgentContextOptions,
): Promise<ContextProvisionResult>;
export function contributeMemory(
  client: MemoryClient,
  memories: NewMemory[],
  source?: string,
): Promise<ContextProvisionResult>;
export function requestPermission(
  client: MemoryClient,
  appInfo?: AppInfo,
): Promise<PermissionResult>;
export function hasPermission(client: MemoryClient, capability: Capability): boolean;

export function isAvailable(): boolean;
export function isProtocolAvailable(): boolean;
/** The registry, or null if none appears within `timeout` ms (2,000). */
export function waitForProtocol(timeout?: number): Promise<AgentMemoryRegistry | null>;
export function getProtocolStatus(): Promise<ProtocolStatus | null>;
/** The first preferred provider among those that meet the criteria, or null if none does. */
export function selectBestProvider(criteria?: ProviderSelectionCriteria): MemoryProvider | null;
export function getProviderByName(name: string): MemoryProvider | undefined;
/** Never asks and never rejects. Null where there is no registry. */
export function getContextSafely(
  options?: ContextOptions,
  providerId?: string,
): Promise<ContextResult | null>;
export function checkAllPermissions(appInfo?: AppInfo): Promise<Record<string, boolean>>;
export function requestAllPermissions(appInfo: AppInfo): Promise<Record<string, PermissionResult>>;
export function mergeContexts(contexts: MemoryContext[]): MemoryContext;
export function showInstallPrompt(options?: InstallPromptOptions): void;
export function hideInstallPrompt(): void;

export function createMemories(
  content: string | string[],
  options?: Partial<Omit<Memory, "text" | "id">>,
): Memory[];
/** One memory a turn. They end with the tab unless `persistent` is true. */
export function createConversationContext(
  messages: { role: string; content: string; timestamp?: number }[],
  options?: {
    contextType?: ContextType;
    categories?: string[];
    relevanceScore?: number;
    persistent?: boolean;
    sessionId?: string;
  },
): WebAgentContext & { memories: Memory[] };

type Unit = "Minutes" | "Hours" | "Days" | "Weeks";
export const TimeUtils: Record<`${Lowercase<Unit>}Ago`, (count: number) => number> &
  Record<`last${Unit}`, (count: number) => TimeRange> &
  Record<"startOfToday" | "startOfYesterday" | "endOfToday", () => number> & {
    since(start: number): TimeRange;
    between(start: number, end: number): TimeRange;
  };
export const CommonTimeRanges: Readonly<
  Record<"LAST_HOUR" | "LAST_DAY" | "LAST_WEEK" | "LAST_MONTH" | "TODAY" | "YESTERDAY", TimeRange>
>;

// Tool schemas: a model's arguments to `get_user_memory_context` go straight to getContext.

export type MemoryToolParameters = ContextOptions & { relevanceQuery: string };
export interface ToolInputSchema {
  type: "object";
  properties: Record<string, unknown>;
  required: string[];
  [keyword: string]: unknown;
}
export const openAIToolSchema: {
  type: "function";
  function: { name: string; description: string; parameters: ToolInputSchema };
};
export const anthropicToolSchema: {
  name: string;
  description: string;
  input_schema: ToolInputSchema;
};
export const langChainToolSchema: { name: string; description: string; schema: ToolInputSchema };
export const memoryToolSchema: {
  name: string;
  description: string;
  parameters: ToolInputSchema["properties"];
  openai: typeof openAIToolSchema;
  anthropic: typeof anthropicToolSchema;
  langchain: typeof langChainToolSchema;
};

// Provider

/** What the person has decided about this site. */
export interface Decision {
  read?: boolean;
  write?: boolean;
  /** After a denial: until when the site may not ask again. */
  quietUntil?: number | null;
}

/** Where a provider keeps decisions, and how it asks for one. */
export interface Permissions {
  /** Undefined if the person has never been asked. */
  current(): Decision | undefined;
  /** Asks the person. `current` reflects the answer once this resolves. */
  ask(app: AppInfo, capabilities: Capability[]): Promise<void>;
  /** Calls the listener whenever `current` may have changed. */
  watch?(listener: () => void): void;
  /** Hears of each call that was refused for lack of permission. */
  refused?(capability: Capability): void;
  /** Calls wait for this, where `current` needs a moment to be sure. */
  ready?: Promise<unknown>;
}

/** May return members of the result, such as `contextId`. */
export type Write = (
  context: WebAgentContext,
  options: WebAgentContextOptions,
) =>
  | Partial<ContextProvisionResult>
  | Promise<Partial<ContextProvisionResult>>
  | Promise<void>
  | void;

/** `read` and `write` run only with permission. What they throw may carry a WAMP `code`. */
export interface ProviderDefinition {
  providerId: string;
  providerName: string;
  version: string;
  description?: string;
  capabilities?: Partial<ProviderCapabilities>;
  timeoutMs?: number;
  /** `localPermissions` by default. */
  permissions?: Permissions;
  read(options: ContextOptions): MemoryContext | Promise<MemoryContext>;
  /** Leave it out for a read-only provider. */
  write?: Write;
  /** Takes contributeMemory's calls instead of `write`. The source is the context's `agentId`. */
  contribute?: Write;
}

export function createProvider(definition: ProviderDefinition): MemoryProvider;
/** Registers it, making `window.agentMemory` only if there is none, and sends agentMemoryReady. */
export function installProvider(provider: MemoryProvider): AgentMemoryRegistry;
/** Asks in the page and remembers in localStorage: consent, but no wall against the page. */
export function localPermissions(
  providerId: string,
  providerName: string,
): Permissions & { revoke(): void };
/** Applies the options to a list, ranking by the words it shares with the query. */
export function selectMemories(memories: NewMemory[], options?: ContextOptions): MemoryContext;

// The AWS SDK for JavaScript, on the codex

/** `window.wampPy`, which is the default wherever one is taken. */
export interface Dispatcher {
  dispatch(target: string, body: object): Promise<{ status: number; body: object }>;
}
export interface DynamoDbRequestHandler {
  handle(request: unknown, options?: unknown): Promise<{ response: unknown }>;
  updateHttpClientConfig(): void;
  httpHandlerConfigs(): Record<string, never>;
}
export function dynamoDbRequestHandler(engine?: Dispatcher): DynamoDbRequestHandler;
/** All that `new DynamoDBClient(...)` needs. */
export function dynamoDbConfig(engine?: Dispatcher): {
  region: string;
  credentials: { accessKeyId: string; secretAccessKey: string };
  requestHandler: DynamoDbRequestHandler;
};

// The Vercel AI SDK

/**
 * For `wrapLanguageModel`, in a page. It puts the context in front of the person's latest message,
 * and observes each request and its reply.
 */
export function memoryMiddleware(options?: ObserveOptions & { tokens?: number }): {
  specificationVersion: "v3";
  transformParams(options: { params: Loose }): Promise<Loose>;
  wrapGenerate(options: { doGenerate: () => PromiseLike<Loose>; params: Loose }): Promise<Loose>;
  wrapStream(options: { doStream: () => PromiseLike<Loose>; params: Loose }): Promise<Loose>;
};

// biome-ignore lint/suspicious/noExplicitAny: these are the AI SDK's types, and it may not be installed
type Loose = any;
