// The button that opens the panel. A shadow root keeps the site's CSS out, and a constructed
// stylesheet is allowed where a Content Security Policy forbids inline ones.

import { describe } from "./errors.js";

const STYLES = [
  ":host{all:initial!important}",
  "div{position:fixed;right:16px;bottom:16px;z-index:2147483000;display:grid;gap:8px;",
  "color-scheme:var(--wamp-color-scheme,light dark);",
  "justify-items:end;font:600 14px/1.4 var(--wamp-font,system-ui,sans-serif)}",
  "button,p{margin:0;border:0;font:inherit;color:var(--wamp-on-accent,#fff);",
  "background:var(--wamp-accent,#17665a);box-shadow:0 2px 12px #0004}",
  "button{height:44px;padding:0 18px;border-radius:22px;cursor:pointer}",
  "button:hover{filter:brightness(1.1)}",
  "button:focus-visible{outline:2px solid #fff;box-shadow:0 0 0 4px #000}",
  "[aria-busy]{cursor:progress}",
  "p{max-width:280px;padding:12px;border-radius:12px;font-weight:400;overflow-wrap:anywhere}",
  "p:empty{display:none}",
  "@media print{div{display:none}}",
].join("");

/** @param {import("./host.js").Host} host @param {() => Promise<void>} open */
export function addLauncher(host, open) {
  const create = document.createElement.bind(document);
  const [launcher, corner] = [create("wamp-launcher"), create("div")];
  const [notice, button] = [create("p"), create("button")];
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(STYLES);
  const root = launcher.attachShadow({ mode: "open" });
  root.adoptedStyleSheets = [sheet];

  notice.role = "alert";
  const label = () => (button.textContent = `${host.words?.Memory ?? "Memory"}`);
  label();
  host.on("words", label);
  button.ariaHasPopup = "dialog";
  button.onclick = async () => {
    notice.textContent = "";
    button.ariaBusy = "true";
    await open().catch((error) => {
      notice.textContent = describe(error).message;
    });
    button.ariaBusy = null;
  };
  corner.append(notice, button);
  root.append(corner);
  document.documentElement.append(launcher); // Beside <body>, which routers replace.
}
