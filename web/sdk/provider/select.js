import { merge } from "../core/aggregate.js";

/** @import * as Wamp from "../sdk.js" */

/** @type {(text: string) => Set<string>} */
const wordsOf = (text) => new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu));

/** @type {typeof Wamp.selectMemories} */
export function selectMemories(memories, options = {}) {
  const { start = -Infinity, end = Infinity } = options.timeRange ?? {};
  const { categories = [], relevanceQuery = "" } = options;
  const asked = [...wordsOf(relevanceQuery)];

  const chosen = memories
    .map((memory) => ({ relevance: 1, timestamp: Date.now(), source: "unknown", ...memory }))
    .filter(({ timestamp }) => start <= timestamp && timestamp <= end)
    .filter(({ tags }) => !categories.length || tags?.some((tag) => categories.includes(tag)))
    .map((memory) => {
      if (!asked.length) return memory;
      const words = wordsOf(memory.text);
      const overlap = asked.filter((word) => words.has(word)).length / asked.length;
      return { ...memory, relevance: 0.8 * overlap + 0.2 * memory.relevance };
    })
    .map(({ metadata, ...rest }) =>
      metadata && options.includeMetadata !== false ? { ...rest, metadata } : rest,
    );
  const topics = chosen.flatMap(({ tags }) => tags ?? []);
  return merge([{ memories: chosen, topics }], options).data;
}
