/** The shapes of WAMP's answers, failures above all: a call resolves to one and never rejects. */

/** @import * as Wamp from "../sdk.js" */

/** @type {Record<Wamp.ErrorCode, string>} */
const ACTIONS = {
  NOT_AVAILABLE: "Carry on without memory, or try again later.",
  PERMISSION_DENIED: "Ask with requestPermission().",
  NO_DATA: "See providerResults for each provider's reason.",
  PROVIDER_ERROR: "Try another provider.",
  NETWORK_ERROR: "Check the connection and try again.",
  INVALID_OPTIONS: "Correct the argument that the message names.",
};

/** @type {(code: Wamp.ErrorCode, message: string) => Wamp.ProtocolError} */
export const protocolError = (code, message) => ({
  code,
  message,
  recoverable: code !== "PROVIDER_ERROR",
  suggestedAction: ACTIONS[code],
});

/**
 * Anything thrown, as one of WAMP's six errors. A code from outside them goes in `details`.
 * @param {any} thrown
 * @returns {Wamp.ProtocolError}
 */
export function asProtocolError(thrown) {
  const code = thrown?.code === "INVALID_INPUT" ? "INVALID_OPTIONS" : thrown?.code;
  const message = String(thrown?.message ?? thrown);
  if (Object.hasOwn(ACTIONS, code)) return protocolError(code, message);
  return { ...protocolError("PROVIDER_ERROR", message), ...(code && { details: { code } }) };
}

/**
 * @param {{providerId: string, providerName: string, version: string} | undefined} provider
 * @param {Wamp.ContextOptions} [options]
 * @returns {Wamp.ContextMetadata}
 */
export const contextMetadata = (provider, options) => ({
  generatedAt: Date.now(),
  provider: {
    id: provider?.providerId ?? "none",
    name: provider?.providerName ?? "None",
    version: provider?.version ?? "0.0.0",
  },
  dataSource: { timeRange: options?.timeRange ?? {}, categories: options?.categories ?? [] },
});

/** @type {(thrown: unknown) => Wamp.ProviderContextResult} */
export function failedRead(thrown) {
  const { code, message } = asProtocolError(thrown);
  return { success: false, error: message, code };
}

/** @type {(thrown: unknown, memories: unknown) => Wamp.ContextProvisionResult} */
export function failedWrite(thrown, memories) {
  const error = asProtocolError(thrown);
  return {
    success: false,
    processed: false,
    acknowledged: false,
    memoriesAccepted: 0,
    memoriesRejected: Array.isArray(memories) ? memories.length : 0,
    rejectionReasons: [error.message],
    error,
  };
}

/** @type {(thrown: unknown) => Wamp.PermissionResult} */
export const failedRequest = (thrown) => ({
  granted: false,
  isFirstTime: false,
  permissions: [],
  error: asProtocolError(thrown),
});
