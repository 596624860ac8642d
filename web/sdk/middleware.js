// `observe` and `context` as a middleware of the Vercel AI SDK, which it does not import.

/** @typedef {{type: string, text?: string}} Part */

/** @type {typeof import("./sdk.js").memoryMiddleware} */
export function memoryMiddleware({ conversation, tokens, accept } = {}) {
  /** @param {import("./wamp-py.js").ChatMessage[]} prompt @param {Part[]} [reply] */
  function observe(prompt, reply = []) {
    memory().observe([...prompt, { role: "assistant", content: reply }], { conversation, accept });
  }

  return {
    specificationVersion: "v3",

    async transformParams({ params }) {
      /** @type {{role: string, content: Part[]}[]} */
      const prompt = params.prompt;
      const latest = prompt.findLast(({ role }) => role === "user");
      if (!latest) return params;
      const said = latest.content.flatMap(({ text }) => text ?? []).join("\n");
      // The app's history never holds the block, so each request needs a whole one.
      const { text } = await memory().context(said, { conversation, tokens, fresh: true });
      observe(prompt); // Now, since the visitor may leave before the reply.
      if (!text) return params;
      const content = [{ type: "text", text: `${text}\n\n` }, ...latest.content];
      return {
        ...params,
        prompt: prompt.map((each) => (each === latest ? { ...each, content } : each)),
      };
    },

    async wrapGenerate({ doGenerate, params }) {
      const result = await doGenerate();
      observe(params.prompt, result.content);
      return result;
    },

    async wrapStream({ doStream, params }) {
      const result = await doStream();
      /** By the id of each part. @type {Map<string, string>} */
      const texts = new Map();
      let hasFailed = false; // Half a reply may say the opposite of the whole.
      const listening = new TransformStream({
        transform(part, stream) {
          if (part.type === "text-delta")
            texts.set(part.id, (texts.get(part.id) ?? "") + part.delta);
          hasFailed ||= part.type === "error";
          stream.enqueue(part);
        },
        flush() {
          const reply = [...texts.values()].map((text) => ({ type: "text", text }));
          if (!hasFailed) observe(params.prompt, reply);
        },
      });
      return { ...result, stream: result.stream.pipeThrough(listening) };
    },
  };
}

function memory() {
  const found = globalThis.window?.wampPy;
  if (found) return found;
  throw new Error("memoryMiddleware runs in a page that has the agent-memory.js script tag.");
}
