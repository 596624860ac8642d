// Built into sdk.js. Its types are in sdk.d.ts.

export {
  contributeMemory,
  getContext,
  hasPermission,
  initMemoryClient,
  provideContext,
  requestPermission,
} from "./client/client.js";
export { createConversationContext, createMemories } from "./client/conversation.js";
export {
  checkAllPermissions,
  getContextSafely,
  getProtocolStatus,
  getProviderByName,
  isAvailable,
  isAvailable as isProtocolAvailable,
  mergeContexts,
  requestAllPermissions,
  selectBestProvider,
  waitForProtocol,
} from "./client/discovery.js";
export { CommonTimeRanges, TimeUtils } from "./client/time.js";
export * from "./client/tool-schema.js";
export { installProvider } from "./core/registry.js";
export {
  hideInstallPrompt,
  showInstallPrompt,
} from "./dialogs/install.js";
export { dynamoDbConfig, dynamoDbRequestHandler } from "./dynamodb.js";
export { memoryMiddleware } from "./middleware.js";
export { createProvider, localPermissions } from "./provider/index.js";
export { selectMemories } from "./provider/select.js";
