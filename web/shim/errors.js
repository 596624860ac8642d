/**
 * @param {string} message Names the cause and the way out.
 * @param {string} [code]
 * @returns {import("./host.js").HostError}
 */
export function codedError(message, code = "NOT_AVAILABLE") {
  return Object.assign(new Error(message), { code });
}

/**
 * Any error as `{code, message}`. A DOMException has a `code` too, but a numeric one.
 *
 * @param {any} error
 */
export function describe(error) {
  const code = typeof error?.code === "string" ? error.code : "NOT_AVAILABLE";
  return { code, message: String(error?.message ?? error) };
}

/** @param {unknown} error */
export function failedResult(error) {
  return { ok: false, error: describe(error) };
}
