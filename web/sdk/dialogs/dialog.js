/** The frame of the consent and install dialogs: plain DOM, so that they open at once. */

import { withLightDark } from "./light-dark.js";

// The same `--wamp-*` properties theme the panel.
const STYLES = `
  :host { all: initial !important; display: contents !important; }
  dialog {
    --text: var(--wamp-text, light-dark(#1e2124, #ebeae6));
    --muted: var(--wamp-muted, light-dark(#5f6368, #a3a6ab));
    --line: var(--wamp-border, light-dark(#d9d6ce, #3f4247));
    --accent: var(--wamp-accent, light-dark(#17665a, #74cdb9));
    color-scheme: var(--wamp-color-scheme, light dark);
    box-sizing: border-box;
    width: min(420px, 100vw - 32px);
    padding: 24px;
    border: 1px solid var(--line);
    border-radius: calc(var(--wamp-radius, 10px) * 1.4);
    background: var(--wamp-surface, light-dark(#ffffff, #202225));
    color: var(--text);
    font: 15px/1.5 var(--wamp-font, system-ui, sans-serif);
    overflow-wrap: anywhere;
    box-shadow: 0 12px 40px -8px rgb(0 0 0 / 0.35);
  }
  dialog::backdrop { background: rgb(0 0 0 / 0.4); }
  .light { color-scheme: light; }
  .dark { color-scheme: dark; }
  .top, .bottom { position: fixed; z-index: 2147483647; }
  .top { inset: 16px 0 auto; }
  .bottom { inset: auto 0 16px; }
  .center { position: fixed; inset: 0; z-index: 2147483647; }
  h2 { margin: 0; font-size: 18px; line-height: 1.35; font-weight: 600; outline: none; }
  p, ul, blockquote, fieldset { margin: 12px 0 0; }
  ul { padding-inline-start: 20px; }
  a { color: var(--accent); }
  .note, legend { color: var(--muted); font-size: 13.5px; }
  blockquote { padding-inline-start: 12px; border-inline-start: 3px solid var(--line); }
  blockquote bdi { display: block; }
  .name { font-weight: 600; }
  fieldset { padding: 0; border: 0; }
  legend { padding: 0; }
  label { display: flex; gap: 8px; align-items: center; padding: 4px 0; }
  input { margin: 0; accent-color: var(--accent); }
  .actions { display: flex; justify-content: end; gap: 8px; margin-top: 20px; }
  button {
    min-width: 96px;
    min-height: 44px;
    padding: 0 16px;
    border: 1px solid var(--line);
    border-radius: var(--wamp-radius, 10px);
    background: none;
    color: inherit;
    font: inherit;
    font-weight: 600;
    cursor: pointer;
  }
  button.primary {
    border-color: transparent;
    background: var(--accent);
    color: var(--wamp-on-accent, light-dark(#ffffff, #0c201c));
  }
  button:disabled { opacity: 0.5; cursor: default; }
  :is(button, a, input):focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
`;

/**
 * Strings among the children become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * @param {object} parts
 * @param {string} parts.name The host element's tag.
 * @param {string} parts.title
 * @param {Node[]} parts.body
 * @param {HTMLElement[]} parts.buttons
 * @param {boolean} parts.modal
 * @param {string} [parts.className] A theme and a position.
 * @returns {{close: () => void, closed: Promise<void>}}
 */
export function openDialog({ name, title, body, buttons, modal, className = "" }) {
  // Focus starts on the title, so that a key pressed in mid-typing answers nothing.
  const heading = element("h2", { id: "title", tabIndex: -1, autofocus: true }, title);
  const dialog = element(
    "dialog",
    { className, lang: "en" },
    heading,
    element("div", { id: "body" }, ...body),
    element("div", { className: "actions" }, ...buttons),
  );
  dialog.setAttribute("aria-labelledby", "title");
  dialog.setAttribute("aria-describedby", "body");

  const host = document.createElement(name);
  const root = host.attachShadow({ mode: "open" });
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(withLightDark(STYLES));
  root.adoptedStyleSheets = [sheet];
  root.append(dialog);
  // Beside <body>, which may not exist yet and which routers replace.
  document.documentElement.append(host);
  if (modal) dialog.showModal();
  else dialog.open = true;

  let close = () => {};
  const closed = new Promise((resolve) => {
    const watcher = new MutationObserver(() => host.isConnected || close());
    // It does not wait for the `close` event, which a page that is being left may never get.
    close = () => {
      watcher.disconnect();
      dialog.close();
      host.remove();
      resolve(undefined);
    };
    watcher.observe(document.documentElement, { childList: true });
    dialog.addEventListener("close", close);
  });
  return { close, closed };
}
