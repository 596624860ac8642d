// Lets the AWS SDK for JavaScript (v3) use the page's own engine in place of the network.

/**
 * @typedef {object} Dispatcher
 * @property {(target: string, body: object) => Promise<{status: number, body: object}>} dispatch
 */

/**
 * A `requestHandler` for `DynamoDBClient`.
 * @param {Dispatcher} [engine] `window.wampPy` unless given
 */
export function dynamoDbRequestHandler(engine) {
  return {
    /**
     * @param {{headers: Record<string, string>, body?: string | Uint8Array}} request
     * @param {{abortSignal?: {aborted: boolean}}} [options]
     */
    async handle({ headers, body = "{}" }, { abortSignal } = {}) {
      // Only checked first: once the engine has a write, its true outcome is the useful answer.
      if (abortSignal?.aborted) throw new DOMException("Request aborted", "AbortError");
      const target = new Headers(headers).get("x-amz-target") ?? "";
      const json = typeof body === "string" ? body : new TextDecoder().decode(body);
      const reply = await (engine ?? pageEngine()).dispatch(target, JSON.parse(json));
      return {
        response: {
          statusCode: reply.status,
          headers: { "content-type": "application/x-amz-json-1.0" },
          body: new TextEncoder().encode(JSON.stringify(reply.body)),
        },
      };
    },
    // The SDK calls these two on every handler. There is no connection to configure.
    updateHttpClientConfig() {},
    httpHandlerConfigs: () => ({}),
  };
}

/**
 * All that `new DynamoDBClient(...)` needs. The SDK insists on a region and on credentials to sign
 * with; the engine reads neither, and nothing is sent anywhere.
 * @param {Dispatcher} [engine] `window.wampPy` unless given
 */
export function dynamoDbConfig(engine) {
  return {
    region: "local",
    credentials: { accessKeyId: "unused", secretAccessKey: "unused" },
    requestHandler: dynamoDbRequestHandler(engine),
  };
}

/** @returns {Dispatcher} */
function pageEngine() {
  const engine = Reflect.get(globalThis, "wampPy");
  if (!engine) {
    throw new Error("window.wampPy is missing. Add the agent-memory.js script tag to this page.");
  }
  return engine;
}
