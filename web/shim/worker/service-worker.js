// Serves the built folder when its host cannot be reached, from the copies that offline.js keeps.
// Its scope is that folder: it controls the codex page and our worker, and none of the site's pages.

/** @type {any} */
const scope = self;
const PATIENCE_MS = 3e3;

scope.oninstall = () => scope.skipWaiting();
scope.onactivate = (/** @type {any} */ event) => event.waitUntil(scope.clients.claim());
scope.onfetch = (/** @type {any} */ event) => {
  /** @type {Request} */
  const request = event.request;
  // A script's own `fetch` has no destination, and must learn how things really stand.
  if (request.method !== "GET" || !request.destination) return;
  if (request.url.startsWith(scope.registration.scope)) event.respondWith(answer(request));
};

/** @param {Request} request */
async function answer(request) {
  const { origin, pathname, search } = new URL(request.url);
  const url = origin + pathname.replace(/\/$/, "/index.html");
  const cacheName = `wamp-py:${new URL("assets/", scope.registration.scope).pathname}`;
  const copy = await caches.match(url, { cacheName }).catch(() => undefined);
  if (!copy) return fetch(request);
  // The worker's script is always asked for, since its absence is how a tab learns of a deploy.
  const cannotChange = /\/assets\/(?!worker-)[^/]+$/.test(pathname) && !search;
  if (cannotChange) return copy;
  return new Promise((resolve) => {
    setTimeout(resolve, PATIENCE_MS, copy);
    fetch(request).then(
      (response) => resolve(response.status < 500 ? response : copy),
      () => resolve(copy),
    );
  });
}
