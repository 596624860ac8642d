import { buildProvider } from "../core/provider.js";
import { createRegistry } from "../core/registry.js";
import { selectMemories } from "../provider/select.js";
import { TimeUtils } from "./time.js";

/** @import * as Wamp from "../sdk.js" */

/** @type {[text: string, hoursAgo: number, source: string, tags: string[]][]} */
const SAMPLES = [
  ["Is building an AI assistant in TypeScript, on a tight deadline", 0.5, "ide", ["development"]],
  ["Prefers short answers with one worked example", 5, "conversation", ["preferences"]],
  ["Has been reading about web performance and service workers", 20, "browsing", ["learning"]],
  ["Runs a project review every Thursday morning", 60, "calendar", ["work"]],
  ["Is vegetarian, and allergic to walnuts", 130, "conversation", ["preferences", "food"]],
  ["Is planning a week of cycling in Portugal", 400, "search", ["travel"]],
];

/** A private registry whose one provider allows everything and forgets on reload. */
export function mockRegistry() {
  /** @type {Wamp.NewMemory[]} */
  const memories = SAMPLES.map(([text, hoursAgo, source, tags], rank) => ({
    text,
    source,
    tags,
    timestamp: Math.round(TimeUtils.hoursAgo(hoursAgo)),
    relevance: (19 - rank) / 20,
  }));
  const provider = buildProvider({
    providerId: "mock",
    providerName: "Mock provider",
    version: "1.0.0",
    permissions: { current: () => ({ read: true, write: true }), ask: async () => {} },
    read: (options) => selectMemories(memories, options),
    write(context) {
      memories.push(...context.memories);
      return { contextId: `mock-${memories.length}`, storageLocation: "memory" };
    },
  });

  const registry = createRegistry();
  // Not through registerProvider, which would tell the whole page of it.
  registry.providers.set(provider.providerId, {
    ...provider,
    async getContext(options) {
      const result = await provider.getContext(options);
      return { ...result, metadata: { ...result.metadata, isMockData: true } };
    },
  });
  return registry;
}
