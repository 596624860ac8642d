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

/**
 * @param {Wamp.ContextOptions | undefined} options
 * @returns {Wamp.AggregatedContextResult["metadata"]}
 */
export const aggregateMetadata = (options, providerCount = 0, conflictsResolved = 0) => ({
  ...contextMetadata(
    { providerId: "aggregated", providerName: "All providers", version: "1.0.0" },
    options,
  ),
  aggregationMethod: "merge",
  providerCount,
  conflictsResolved,
});

/**
 * One provider's answer, whatever it throws or returns.
 * @param {Wamp.MemoryProvider} provider
 * @param {Wamp.ContextOptions} [options]
 * @returns {Promise<Wamp.ProviderContextResult>}
 */
export async function readFrom(provider, options) {
  try {
    const result = await provider.getContext(options);
    if (result?.success && result.data) return result;
    const code = result?.code ?? (provider.isPermissionGranted() ? undefined : "PERMISSION_DENIED");
    const error = result?.error ?? `${provider.providerId} gave no data.`;
    return {
      ...result,
      ...failedRead(typeof error === "string" ? { code, message: error } : error),
    };
  } catch (thrown) {
    return failedRead(thrown);
  }
}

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
