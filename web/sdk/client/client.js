import { createRegistry } from "../core/registry.js";
import { asProtocolError, contextMetadata, failedRequest, failedWrite } from "../core/results.js";
import { showInstallPrompt, wasDismissed } from "../dialogs/install.js";
import { currentRegistry, isAvailable, waitForProtocol } from "./discovery.js";
import { mockRegistry } from "./mock.js";

/** @import * as Wamp from "../sdk.js" */

/** @type {WeakMap<Wamp.MemorySDKConfig, Wamp.AgentMemoryRegistry>} */
const mocks = new WeakMap();

/**
 * Where the page has no registry, an empty one gives each call its NOT_AVAILABLE.
 * @param {Wamp.MemorySDKConfig} config
 */
const registryFor = (config) => mocks.get(config) ?? currentRegistry() ?? createRegistry();

/** @type {(config: Wamp.MemorySDKConfig, method: keyof Wamp.MemoryProvider) => Wamp.MemoryProvider | undefined} */
function providerFor(config, method) {
  const able = registryFor(config)
    .getProviders()
    .filter((provider) => provider[method]);
  return able.find(({ providerId }) => providerId === config.preferredProvider) ?? able[0];
}

/** @type {(config: Wamp.MemorySDKConfig, write?: boolean) => Wamp.AppInfo} */
const appInfoOf = ({ appName, appId, enableWrite }, write) => ({
  appName,
  appId,
  requestedCapabilities: { read: true, write: Boolean(write || enableWrite) },
});

/** @type {typeof Wamp.initMemoryClient} */
export async function initMemoryClient(given) {
  const config = { ...given };
  if (!config.appName || !config.appId) throw new TypeError("appName and appId are required.");
  if (config.appId.length < 3) throw new TypeError("appId must be at least 3 characters long.");
  if (config.mockMode) mocks.set(config, mockRegistry());
  else await waitForProtocol();

  /** @type {Wamp.MemoryClient} */
  const client = {
    config,
    analytics: { counts: {} },
    get available() {
      return mocks.has(config) || isAvailable();
    },
    get provider() {
      return providerFor(config, "getContext") ?? null;
    },
    get providersInstalled() {
      return client.provider !== null;
    },
    get permissionGranted() {
      return client.provider?.isPermissionGranted() ?? false;
    },
    showInstallPrompt: (options) => showInstallPrompt({ theme: config.theme, ...options }),
  };
  const mayPrompt = config.showInstallPrompt !== false && globalThis.document && !wasDismissed();
  if (mayPrompt && !client.providersInstalled) client.showInstallPrompt();
  return client;
}

/**
 * Runs a call and reports it: to the counts, the callback and the console, never to a server.
 * @template {{success?: boolean, granted?: boolean, error?: Wamp.ProtocolError}} Result
 * @param {Wamp.MemoryClient} client
 * @param {string} name
 * @param {() => Promise<Result>} call
 * @param {(thrown: unknown) => Result} onFailure Someone else's registry may reject.
 */
async function observed({ config, analytics: { counts } }, name, call, onFailure) {
  const timestamp = Date.now();
  const result = await call().catch(onFailure);
  const success = Boolean(result.success ?? result.granted);
  const event = {
    name,
    success,
    code: result.error?.code,
    timestamp,
    durationMs: Date.now() - timestamp,
  };
  if (config.debug) console.debug("[wamp]", event);
  if (!config.analytics) return result;
  for (const key of success ? [name] : [name, "errors"]) counts[key] = (counts[key] ?? 0) + 1;
  // Out of line, so that a callback that throws cannot lose the result.
  const listener = config.analytics;
  if (typeof listener === "function") queueMicrotask(() => listener(event));
  return result;
}

/**
 * The id of the provider to call, once the person has had the chance to allow it.
 * @param {Wamp.MemoryClient} client
 * @param {"getContext" | "provideContext" | "contributeMemory"} method
 */
async function askOnFirstNeed({ config }, method) {
  const provider = providerFor(config, method);
  const capability = method === "getContext" ? "read" : "write";
  if (provider && !provider.isPermissionGranted(undefined, capability)) {
    const { error } = await provider.requestPermission(appInfoOf(config, capability === "write"));
    if (error) throw error;
  }
  return provider?.providerId;
}

/** @type {typeof Wamp.getContext} */
export const getContext = (client, options = {}) =>
  observed(
    client,
    "getContext",
    async () => {
      const providerId = await askOnFirstNeed(client, "getContext");
      return registryFor(client.config).getContext(options, providerId);
    },
    (thrown) => ({
      success: false,
      error: asProtocolError(thrown),
      metadata: contextMetadata(client.provider ?? undefined, options),
    }),
  );

/** @type {typeof Wamp.provideContext} */
export const provideContext = (client, context, options) =>
  observed(
    client,
    "provideContext",
    async () => {
      const { appId, appName, agentType = "assistant", agentVersion, sessionId } = client.config;
      const providerId = await askOnFirstNeed(client, "provideContext");
      const agent = { agentId: appId, agentName: appName, agentType, agentVersion, sessionId };
      const whole = {
        ...agent,
        timestamp: Date.now(),
        domain: globalThis.location?.hostname,
        ...context,
      };
      return registryFor(client.config).provideContext(whole, options, providerId);
    },
    (thrown) => failedWrite(thrown, context?.memories),
  );

/** @type {typeof Wamp.contributeMemory} */
export const contributeMemory = (client, memories, source = client.config.appName) =>
  observed(
    client,
    "contributeMemory",
    async () => {
      const providerId = await askOnFirstNeed(client, "contributeMemory");
      return registryFor(client.config).contributeMemory(memories, source, providerId);
    },
    (thrown) => failedWrite(thrown, memories),
  );

/** @type {typeof Wamp.requestPermission} */
export const requestPermission = (client, appInfo = appInfoOf(client.config)) =>
  observed(
    client,
    "requestPermission",
    async () => registryFor(client.config).requestPermission(appInfo, client.provider?.providerId),
    failedRequest,
  );

/** @type {typeof Wamp.hasPermission} */
export const hasPermission = (client, capability) =>
  client.provider?.isPermissionGranted(undefined, capability) ?? false;
