/**
 * Between page.js and relay.js, which share a document but no objects. Unlike postMessage, an
 * event cannot be sent from another origin's frame. The page can forge any of them, so nothing
 * that arrives this way is trusted.
 */

/** @typedef {"request" | "reply" | "decision"} Kind */

/** @type {(kind: Kind, message: object) => void} */
export function send(kind, message) {
  dispatchEvent(new CustomEvent(`wamp-py-extension:${kind}`, { detail: JSON.stringify(message) }));
}

/** @type {(kind: Kind, listener: (message: any) => void) => void} */
export function listen(kind, listener) {
  addEventListener(`wamp-py-extension:${kind}`, (event) =>
    listener(JSON.parse(/** @type {CustomEvent} */ (event).detail)),
  );
}

/** A frame inside another site's page, or a sandboxed one, has no permission and cannot ask. */
export const isForeignFrame =
  origin === "null" || [...location.ancestorOrigins].some((ancestor) => ancestor !== origin);
