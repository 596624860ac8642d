/**
 * How the callback page reaches the panel. `window.opener` would not do: a sign-in page with
 * Cross-Origin-Opener-Policy cuts it, and so do we.
 */
export const callbackChannel = () => new BroadcastChannel("wamp-py:oauth-callback");
