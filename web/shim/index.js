// The script tag. It installs the registry and the tools, and loads nothing until they are used.

import { createApi } from "./api.js";
import { describe } from "./errors.js";
import { createHost } from "./host.js";
import { addLauncher } from "./launcher.js";
import { installWamp } from "./wamp/index.js";
import { installTools } from "./webmcp.js";

/** @typedef {import("./host.js").Host} Host */

/** @param {HTMLScriptElement} script */
function install({ src, dataset }) {
  const host = createHost({
    base: new URL(".", src).href,
    store: dataset.store?.trim() || undefined,
    space: dataset.space?.trim() || undefined,
    purpose: dataset.purpose?.trim(),
    model: modelPolicy(dataset),
  });
  host.persona = dataset.persona?.trim();
  host.views = dataset.views;
  host.chat = { url: dataset.endpoint, model: dataset.chatModel };
  const wampPy = createApi(host, dataset.suggest !== "off");
  Object.assign(window, { wampPy });
  installTools(host, dataset.tools || "lore");
  installWamp(host);
  askForPersistence(host);
  defineInlinePanel(host);

  whenParsed(() => {
    if (dataset.panel !== "off") addLauncher(host, wampPy.open);
    const page = document.querySelector("wamp-codex-page");
    if (page) fill(page, async () => (await import("../ui/page.js")).mountPage(host));
    if (dataset.preload !== undefined) {
      // A failure here is reported by the first real call, which tries again.
      (window.requestIdleCallback ?? setTimeout)(() => wampPy.ready().catch(() => {}));
    }
  });
}

/** @param {DOMStringMap} dataset @returns {import("./host.js").ModelPolicy} */
function modelPolicy({ model, preload }) {
  if (model === "off" || model === "ask") return model;
  if (model && model !== "auto") console.warn("wamp-py: data-model must be auto, ask or off.");
  if (Reflect.get(navigator, "connection")?.saveData) return "ask";
  return preload === undefined ? "auto" : "eager";
}

/** @param {Host} host */
function defineInlinePanel(host) {
  customElements.define(
    "wamp-memory",
    class extends HTMLElement {
      connectedCallback() {
        fill(this, async () => (await import("../ui/inline.js")).mountInline(host, this));
      }
    },
  );
}

/** Shows why, if the interface cannot be loaded. @param {Element} element @param {() => Promise<void>} mount */
function fill(element, mount) {
  mount().catch((error) => {
    element.role = "alert";
    element.textContent = describe(error).message;
  });
}

/** Firefox prompts, so wait until there is something to keep and someone to ask. */
function askForPersistence(/** @type {Host} */ host) {
  const stop = host.on("changed", () => {
    if (document.hidden || !navigator.userActivation?.hasBeenActive) return;
    stop();
    navigator.storage?.persist?.().catch(() => {});
  });
}

/** @param {() => void} run */
function whenParsed(run) {
  if (document.readyState === "loading") addEventListener("DOMContentLoaded", run, { once: true });
  else run();
}

// `currentScript` is null when the tag says type="module".
const script = document.currentScript ?? document.querySelector("script[src*='agent-memory.js']");
if (!Reflect.get(window, "wampPy")?.callTool) install(/** @type {HTMLScriptElement} */ (script));
