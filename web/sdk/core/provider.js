import { MAX_TOP_K } from "../constants.js";
import { announce } from "./events.js";
import { createGate } from "./gate.js";
import { contextMetadata, failedRead, failedWrite, protocolError } from "./results.js";

/** @import * as Wamp from "../sdk.js" */

/**
 * A copy that the page can no longer change, and that can cross to a worker or an extension.
 * @type {<T>(value: T) => T}
 */
function asJson(value) {
  try {
    return JSON.parse(JSON.stringify(value));
  } catch (thrown) {
    throw protocolError("INVALID_OPTIONS", `The arguments must be JSON. ${thrown}`);
  }
}

/**
 * Everything that WAMP asks of a provider, around the reading and writing that it alone can do.
 * @param {Wamp.ProviderDefinition & {permissions: Wamp.Permissions}} definition
 * @returns {Wamp.MemoryProvider}
 */
export function buildProvider(definition) {
  const { providerId, providerName, version, description, timeoutMs, read, write } = definition;
  const gate = createGate(providerId, definition.permissions);

  /** @type {Wamp.MemoryProvider} */
  const provider = {
    providerId,
    providerName,
    version,
    timeoutMs,
    getCapabilities: () => ({
      supportedOptions: {
        relevanceQuery: true,
        timeRange: true,
        topK: true,
        format: true,
        categories: true,
      },
      maxTopK: MAX_TOP_K,
      formats: ["raw", "structured", "narrative"],
      ...definition.capabilities,
    }),
    getProviderInfo: () => ({
      providerId,
      providerName,
      version,
      description,
      features: ["permissions", "context-retrieval", ...(write ? ["context-provision"] : [])],
      permissions: ["context.read", ...(write ? ["context.write"] : [])],
    }),
    isPermissionGranted: gate.isGranted,
    requestPermission: gate.request,
    async getContext(options) {
      const metadata = contextMetadata(provider, options);
      try {
        const copy = asJson(options ?? {});
        await gate.require("read");
        return { success: true, data: await read(copy), metadata };
      } catch (thrown) {
        return { ...failedRead(thrown), metadata };
      }
    },
  };
  if (!write) return provider;

  /**
   * @param {Wamp.WebAgentContext} context
   * @param {Wamp.WebAgentContextOptions | undefined} options
   * @param {NonNullable<typeof write>} store
   * @returns {Promise<Wamp.ContextProvisionResult>}
   */
  async function receive(context, options, store) {
    const started = Date.now();
    try {
      const copies = asJson({ context, options: options ?? {} });
      await gate.require("write");
      if (!Array.isArray(context?.memories)) {
        throw protocolError("INVALID_OPTIONS", "memories must be a list.");
      }
      const result = {
        success: true,
        processed: true,
        acknowledged: true,
        memoriesAccepted: context.memories.length,
        memoriesRejected: 0,
        ...(await store(copies.context, copies.options)),
        processingTimeMs: Date.now() - started,
        metadata: { providerId, timestamp: Date.now(), version },
      };
      const { agentId: source = "unknown", contextType } = context;
      announce("agentMemoryContextProvided", providerId, { source, contextType });
      announce("agentMemoryContextReceived", providerId, { source, processed: result.processed });
      announce("agentMemoryContextProcessed", providerId, { source, result: "success" });
      return result;
    } catch (thrown) {
      return failedWrite(thrown, context?.memories);
    }
  }

  provider.provideContext = (context, options) => receive(context, options, write);
  provider.contributeMemory = (memories, source = "contribution") =>
    receive(
      { agentId: source, agentName: source, contextType: "other", memories },
      undefined,
      definition.contribute ?? write,
    );
  return provider;
}
