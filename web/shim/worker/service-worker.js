// Registered only on hosts that send no cache headers, where a megabyte of script would be
// downloaded on every visit. Its scope is the assets folder: it serves our worker, and no page.

import { withCache } from "./cache.js";

addEventListener("fetch", (/** @type {any} */ event) => {
  /** @type {Request} */
  const request = event.request;
  if (request.destination !== "script") return;
  const cached = withCache((cache) => cache.match(request.url, { ignoreVary: true }));
  event.respondWith(cached.then((response) => response ?? fetch(request)));
});
