// The page's share in working offline. It is loaded once the worker has kept its copies.

/** @param {string} folder @param {string[]} scripts Those to have at hand in this page. */
export async function prepareForOffline(folder, scripts) {
  // Our service worker does not control a site's page, and a strict policy forbids ./copies.js.
  for (const href of scripts) {
    const link = Object.assign(document.createElement("link"), { rel: "modulepreload", href });
    link.onload = link.onerror = () => link.remove();
    document.head.append(link);
  }
  if (!folder.startsWith(`${location.origin}/`)) return;
  const assets = `${folder}assets/`;
  const nearest = await navigator.serviceWorker.getRegistration(assets);
  // One that a browser still has there would come before the folder's.
  if (nearest?.scope === assets) await nearest.unregister();
  // One with the folder's scope is ours already, or else the site's own.
  if ((await navigator.serviceWorker.getRegistration(folder))?.scope === folder) return;
  await navigator.serviceWorker.register(`${folder}service-worker.js`);
}
