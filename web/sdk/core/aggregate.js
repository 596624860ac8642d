import { DEFAULT_TOP_K, MAX_TOP_K } from "../constants.js";
import { aggregateMetadata, failedRead, protocolError, readFrom } from "./results.js";

/** @import * as Wamp from "../sdk.js" */

const PATIENCE_MS = 3000;

/**
 * @param {Wamp.MemoryProvider} provider
 * @param {Wamp.ContextOptions} [options]
 * @returns {Promise<Wamp.ProviderContextResult>}
 */
function readInTime(provider, options) {
  const limit = Number(options?.providerOptions?.timeoutMs ?? provider.timeoutMs ?? PATIENCE_MS);
  const message = `${provider.providerId} timed out after ${limit} ms.`;
  return new Promise((resolve) => {
    const timer = setTimeout(() => resolve(failedRead({ code: "NETWORK_ERROR", message })), limit);
    readFrom(provider, options)
      .then(resolve)
      .finally(() => clearTimeout(timer));
  });
}

/**
 * Keeps the most relevant of memories that differ only in case and spacing.
 * @param {Wamp.MemoryContext[]} contexts
 * @param {Wamp.ContextOptions} [options]
 */
export function merge(contexts, options) {
  const all = contexts
    .flatMap((context) => context.memories)
    .filter((memory) => typeof memory?.text === "string")
    .sort((a, b) => (b.relevance || 0) - (a.relevance || 0));
  /** @type {Map<string, Wamp.Memory>} */
  const distinct = new Map();
  for (const memory of all) {
    const key = memory.text.normalize().toLowerCase().replace(/\s+/g, " ").trim();
    if (!distinct.has(key)) distinct.set(key, memory);
  }
  const ranked = [...distinct.values()];
  if (options && !options.relevanceQuery) ranked.sort((a, b) => b.timestamp - a.timestamp);
  const memories = options
    ? ranked.slice(0, Math.min(options.topK ?? DEFAULT_TOP_K, MAX_TOP_K))
    : ranked;

  const words = memories
    .flatMap(({ text, tags }) => [text, tags])
    .join(" ")
    .toLowerCase();
  const topics = [...new Set(contexts.flatMap((context) => context.topics ?? []))];
  const prose = memories.map((memory) => memory.text);
  /** @type {Wamp.MemoryContext} */
  const data = {
    memories,
    topics: topics.filter(
      (topic) => typeof topic === "string" && words.includes(topic.toLowerCase()),
    ),
    summary: prose.length
      ? `${prose.length} found, starting with: ${prose[0]}`
      : "No memories match.",
    ...(options?.format === "narrative" && { narrative: prose.join("\n") }),
  };
  return { data, duplicates: all.length - distinct.size };
}

/**
 * @param {Wamp.MemoryProvider[]} providers
 * @param {Wamp.ContextOptions} [options]
 * @returns {Promise<Wamp.AggregatedContextResult>}
 */
export async function aggregate(providers, options) {
  const results = await Promise.all(
    providers.map(async (provider) => {
      try {
        // Some providers prompt when they are read. A request to everyone must prompt nobody.
        if (provider.isPermissionGranted()) return await readInTime(provider, options);
        throw protocolError("PERMISSION_DENIED", `${provider.providerId} has not been allowed.`);
      } catch (thrown) {
        return failedRead(thrown);
      }
    }),
  );
  const ids = providers.map((provider) => provider.providerId);
  const contexts = results.flatMap(({ success, data }) => (success && data ? [data] : []));
  const { data, duplicates } = merge(contexts, options ?? {});
  return {
    success: contexts.length > 0,
    ...(contexts.length ? { data } : { error: commonError(results) }),
    providers: ids.filter((_, index) => results[index].success),
    providerResults: Object.fromEntries(ids.map((id, index) => [id, results[index]])),
    metadata: aggregateMetadata(options, contexts.length, duplicates),
  };
}

/** @param {Wamp.ProviderContextResult[]} failures */
function commonError(failures) {
  if (!failures.length) return protocolError("NOT_AVAILABLE", "No memory provider is registered.");
  const message = failures.map((failure) => failure.error).join(" ");
  if (failures.some(({ code }) => code === "INVALID_OPTIONS")) {
    return protocolError("INVALID_OPTIONS", message);
  }
  const denied = failures.every(({ code }) => code === "PERMISSION_DENIED");
  return protocolError(denied ? "PERMISSION_DENIED" : "NO_DATA", message);
}
