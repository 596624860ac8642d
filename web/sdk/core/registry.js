import { announce } from "./events.js";
import {
  aggregateMetadata,
  asProtocolError,
  contextMetadata,
  failedRead,
  failedRequest,
  failedWrite,
  protocolError,
  readFrom,
} from "./results.js";

/** @import * as Wamp from "../sdk.js" */

/** @param {string} [id] */
const missing = (id) =>
  protocolError("NOT_AVAILABLE", `No memory provider ${id ? `"${id}" ` : ""}can take this call.`);

/** @type {(provider: Wamp.MemoryProvider) => Wamp.ProviderStatus} */
function statusOf(provider) {
  const { providerId, providerName, version } = provider;
  const status = { providerId, providerName, version, lastSeen: Date.now() };
  try {
    const capabilities = provider.getProviderInfo?.().features ?? [];
    const permissionGranted = provider.isPermissionGranted();
    return { ...status, available: true, permissionGranted, capabilities };
  } catch {
    return { ...status, available: false, permissionGranted: false, capabilities: [] };
  }
}

/** A registry that is not yet on `window`. */
export function createRegistry() {
  /** @type {Map<string, Wamp.MemoryProvider>} */
  const providers = new Map();
  /** @type {string | undefined} */
  let defaultId;

  const ownEvents = new EventTarget();
  /** @param {string} type WAMP's eight events live on window, where every provider sends them. */
  const targetOf = (type) => (type.startsWith("agentMemory") ? window : ownEvents);

  // The default comes first, because clients take getProviders()[0] to be the one that answers.
  const ordered = () =>
    [...providers.values()].sort(
      (a, b) => Number(b.providerId === defaultId) - Number(a.providerId === defaultId),
    );

  /** @type {(id: string | undefined, method: keyof Wamp.MemoryProvider) => Wamp.MemoryProvider | undefined} */
  const pick = (id, method) =>
    ordered().find((provider) => provider[method] && (!id || provider.providerId === id));

  /**
   * @param {string | undefined} id
   * @param {"provideContext" | "contributeMemory" | "requestPermission"} method
   * @param {unknown[]} args
   */
  async function forward(id, method, ...args) {
    /** @type {any} */
    const provider = pick(id, method);
    if (!provider) throw missing(id);
    return provider[method](...args);
  }

  /** @type {(type: string, providerId: string) => void} */
  const tell = (type, providerId) =>
    void registry.dispatchEvent(new CustomEvent(type, { detail: { providerId } }));

  /** @type {Required<Wamp.AgentMemoryRegistry>} */
  const registry = {
    version: "1.0.0",
    spec: "1.0",
    providers,

    registerProvider(provider) {
      if (typeof provider?.providerId !== "string" || typeof provider.getContext !== "function") {
        throw new TypeError("A provider needs a providerId and a getContext function.");
      }
      providers.set(provider.providerId, provider);
      tell("provider-registered", provider.providerId);
      announce("agentMemoryProviderRegistered", provider.providerId);
    },
    unregisterProvider(id) {
      if (!providers.delete(id)) return false;
      tell("provider-unregistered", id);
      announce("agentMemoryProviderUnregistered", id);
      return true;
    },
    getProviders: ordered,
    getProvider: (id) => providers.get(id),
    setDefaultProvider(id) {
      if (providers.has(id)) defaultId = id;
      return providers.has(id);
    },

    getStatus: () => ({
      available: providers.size > 0,
      providerCount: providers.size,
      providers: ordered().map(statusOf),
      protocolVersion: registry.version,
      features: [
        "multi-provider",
        "permissions",
        "context-retrieval",
        "context-provision",
        "events",
      ],
    }),
    getInstallationInfo: () => ({
      available: providers.size > 0,
      recommendedProviders: [],
      alternativeOptions: [],
    }),
    showInstallDialog(options) {
      import("../dialogs/install.js").then(({ showInstallPrompt }) => showInstallPrompt(options));
    },

    async getContext(options, id) {
      const provider = pick(id, "getContext");
      const result = provider ? await readFrom(provider, options) : failedRead(missing(id));
      const metadata = { ...contextMetadata(provider, options), ...result.metadata };
      if (result.success) return { success: true, data: result.data, metadata };
      const error = asProtocolError({ code: result.code, message: result.error });
      return { success: false, error, metadata };
    },
    // Few pages have several providers, so the script tag leaves this out until it is called.
    getAggregatedContext: (options) =>
      import("./aggregate.js").then(
        ({ aggregate }) => aggregate(ordered(), options),
        (thrown) => ({
          success: false,
          error: asProtocolError(thrown),
          providers: [],
          providerResults: {},
          metadata: aggregateMetadata(options),
        }),
      ),
    provideContext: (context, options, id) =>
      forward(id, "provideContext", context, options).catch((thrown) =>
        failedWrite(thrown, context?.memories),
      ),
    contributeMemory: (memories, source, id) =>
      forward(id, "contributeMemory", memories, source).catch((thrown) =>
        failedWrite(thrown, memories),
      ),

    isPermissionGranted: (id, domain) =>
      pick(id, "isPermissionGranted")?.isPermissionGranted(domain) ?? false,
    requestPermission: (appInfo, id) =>
      forward(id, "requestPermission", appInfo).catch(failedRequest),

    addEventListener: (type, listener) =>
      targetOf(type).addEventListener(type, /** @type {EventListener} */ (listener)),
    removeEventListener: (type, listener) =>
      targetOf(type).removeEventListener(type, /** @type {EventListener} */ (listener)),
    dispatchEvent(event) {
      const { type, detail } = /** @type {CustomEvent} */ (event);
      const proceeds = targetOf(type).dispatchEvent(event);
      window.dispatchEvent(new CustomEvent(`agentMemory:${type}`, { detail }));
      return proceeds;
    },
  };
  return registry;
}

/** @type {typeof Wamp.installProvider} */
export function installProvider(provider) {
  // An element with the id "agentMemory" also shows up under that name, and is no registry.
  if (!window.agentMemory?.registerProvider) window.agentMemory = createRegistry();
  const registry = window.agentMemory;
  registry.registerProvider(provider);
  announce("agentMemoryReady", provider.providerId);
  return registry;
}
