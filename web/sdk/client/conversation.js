/** @import * as Wamp from "../sdk.js" */

/** @type {typeof Wamp.createMemories} */
export const createMemories = (content, options) =>
  [content].flat().map((text) => ({
    relevance: 0.8,
    timestamp: Date.now(),
    source: "user-input",
    metadata: {},
    ...options,
    text: text.trim(),
  }));

/** @type {typeof Wamp.createConversationContext} */
export function createConversationContext(messages, options) {
  const totalMessages = messages.length;
  const now = Date.now();
  return {
    contextType: "conversation",
    categories: ["chat", "conversation"],
    relevanceScore: 0.8,
    persistent: false,
    source: { type: "user-input" },
    ...options,
    memories: messages.map(({ role, content, timestamp }, messageIndex) => ({
      text: `${role}: ${content}`,
      // A later turn counts for more, and undated ones are a millisecond apart to keep their order.
      relevance: 0.7 + (0.3 * messageIndex) / totalMessages,
      timestamp: timestamp ?? now - totalMessages + messageIndex,
      source: "conversation",
      metadata: { role, messageIndex, totalMessages },
    })),
  };
}
