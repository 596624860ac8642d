/** Helpers that work on the registry itself, with no client. */

import { merge } from "../core/aggregate.js";
import { failedRequest } from "../core/results.js";

/** @import * as Wamp from "../sdk.js" */

export const currentRegistry = () =>
  globalThis.window?.agentMemory?.getProviders ? window.agentMemory : undefined;

const providers = () => currentRegistry()?.getProviders() ?? [];

/** @type {typeof Wamp.isAvailable} */
export const isAvailable = () => Boolean(currentRegistry());

/** @type {typeof Wamp.waitForProtocol} */
export async function waitForProtocol(timeout = 2000) {
  if (!isAvailable() && globalThis.window) {
    const waiting = new AbortController();
    await new Promise((resolve) => {
      const ready = () => isAvailable() && resolve(undefined);
      addEventListener("agentMemoryReady", ready, { signal: waiting.signal });
      setTimeout(resolve, timeout);
    });
    waiting.abort();
  }
  return currentRegistry() ?? null;
}

/** @type {typeof Wamp.getProtocolStatus} */
export const getProtocolStatus = async () => (await waitForProtocol(1000))?.getStatus() ?? null;

/** @type {typeof Wamp.selectBestProvider} */
export function selectBestProvider(criteria = {}) {
  const { preferredProviders = [], requiredFeatures = [], minVersion = "", maxAge } = criteria;
  const statuses = currentRegistry()?.getStatus().providers ?? [];
  const fit = providers().filter((provider) => {
    const status = statuses.find(({ providerId }) => providerId === provider.providerId);
    const age = Date.now() - (status?.lastSeen ?? Date.now());
    return (
      status?.available &&
      age <= (maxAge ?? Infinity) &&
      provider.version.localeCompare(minVersion, "en", { numeric: true }) >= 0 &&
      requiredFeatures.every((feature) => provider.getProviderInfo().features.includes(feature))
    );
  });
  const preferred = preferredProviders.flatMap((id) => fit.filter((one) => one.providerId === id));
  return preferred[0] ?? fit[0] ?? null;
}

/** @type {typeof Wamp.getProviderByName} */
export const getProviderByName = (name) =>
  providers().find(({ providerName }) => providerName.toLowerCase() === name.toLowerCase());

/** @type {typeof Wamp.getContextSafely} */
export async function getContextSafely(options, providerId) {
  try {
    return (await currentRegistry()?.getContext(options, providerId)) ?? null;
  } catch {
    return null;
  }
}

/**
 * One provider at a time, so that dialogs do not pile up.
 * @template T
 * @param {(provider: Wamp.MemoryProvider) => T | Promise<T>} ask
 * @param {(thrown: unknown) => T} onFailure
 */
async function byProvider(ask, onFailure) {
  /** @type {Record<string, T>} */
  const answers = {};
  for (const provider of providers()) {
    try {
      answers[provider.providerId] = await ask(provider);
    } catch (thrown) {
      answers[provider.providerId] = onFailure(thrown);
    }
  }
  return answers;
}

/** @type {typeof Wamp.checkAllPermissions} */
export const checkAllPermissions = (appInfo) =>
  byProvider(
    (provider) => provider.isPermissionGranted(appInfo?.domain),
    () => false,
  );

/** @type {typeof Wamp.requestAllPermissions} */
export const requestAllPermissions = (appInfo) =>
  byProvider((provider) => provider.requestPermission(appInfo), failedRequest);

/** @type {typeof Wamp.mergeContexts} */
export const mergeContexts = (contexts) => merge(contexts).data;
