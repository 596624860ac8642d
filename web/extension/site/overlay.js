// What the extension draws over a site. It lies in a closed shadow root and in the top layer, where
// the page can neither reach it nor style it.

import { uniqueId } from "../../shim/ids.js";
import { ancestorsOf, focusedBox } from "./boxes.js";

const STYLES = `
  :host { all: initial !important; display: contents !important; }
  :host::before, :host::after { display: none !important; }
  [popover] { inset: auto; margin: 0; padding: 0; border: 0; color-scheme: light dark; }
  button {
    width: 26px;
    height: 26px;
    overflow: hidden;
    border-radius: 8px;
    background: #17665a;
    opacity: 0.8;
    cursor: pointer;
  }
  button:hover { opacity: 1; }
  svg { display: block; margin: 4px; fill: none; stroke: #fff; stroke-width: 2; stroke-linejoin: round; }
  .picker { border-radius: 12px; background: Canvas; box-shadow: 0 0 0 1px #8885, 0 12px 40px -8px #0006; }
  .prompt { top: 0; right: 0; width: min(364px, 100vw); height: 160px; background: none; }
  @media print { [popover] { display: none; } }
`;
/** A page's `zoom` is the one style that reaches a frame. Below this, nobody could read it. */
const SMALLEST_ZOOM = 0.6;
const CHECKS_EVERY_MS = 100;

/** @type {ShadowRoot | undefined} */
let root;

/** @param {HTMLElement} element @param {HTMLElement | undefined} box the one that it belongs to */
export function draw(element, box) {
  if (!root) {
    // A page could define a custom element, and so be handed its shadow root.
    root = document.createElement("div").attachShadow({ mode: "closed" });
    root.adoptedStyleSheets = [new CSSStyleSheet()];
    root.adoptedStyleSheets[0].replaceSync(STYLES);
  }
  // Whatever is outside a modal dialog takes no clicks.
  const modal = box && ancestorsOf(box).find((each) => each.matches(":modal"));
  const parent = modal ?? document.documentElement;
  if (root.host.parentNode !== parent) parent.append(root.host);
  element.popover = "manual";
  if (!element.isConnected) root.append(element);
  element.togglePopover(true);
}

/** @param {HTMLElement} element @param {Record<string, number>} edges in the window's pixels */
export function place(element, edges) {
  for (const [name, pixels] of Object.entries(edges)) {
    const isPosition = name === "top" || name === "left";
    element.style.setProperty(name, `${pixels / (isPosition ? zoomOf(element) : 1)}px`);
  }
}

const zoomOf = (/** @type {Element} */ element) => element.currentCSSZoom ?? 1;

/**
 * @typedef {object} Frame
 * @property {(message: object) => void} tell
 * @property {(edges: Record<string, number>) => void} place
 * @property {() => void} close
 */

/**
 * Opens one of the extension's pages. It speaks to this script through the browser and never through
 * the page, and is known by a ticket that works once, so a copy that the page frames stays blank.
 * @param {"picker" | "prompt"} name
 * @param {string} title
 * @param {{hear: (message: any) => unknown, onClose: () => unknown, takesFocus?: boolean}} options
 * @returns {Frame}
 */
export function openFrame(name, title, { hear, onClose, takesFocus }) {
  const ticket = uniqueId();
  const src = `${chrome.runtime.getURL(`${name}.html`)}#${ticket}`;
  const frame = Object.assign(document.createElement("iframe"), { src, title, className: name });
  /** @type {PromiseWithResolvers<chrome.runtime.Port>} */
  const { promise: connected, resolve } = Promise.withResolvers();
  const isReadable = () => frame.matches(":popover-open") && zoomOf(frame) >= SMALLEST_ZOOM;
  let isOpen = true;

  /** @param {chrome.runtime.Port} port */
  function accept(port) {
    if (port.name !== ticket) return;
    chrome.runtime.onConnect.removeListener(accept);
    port.onMessage.addListener((message) =>
      message.isDone || !isOpen || !isReadable() ? close() : hear(message),
    );
    port.onDisconnect.addListener(close);
    if (takesFocus) frame.focus();
    resolve(port);
  }

  function close() {
    if (!isOpen) return;
    isOpen = false;
    clearInterval(checking);
    frame.style.display = "none";
    setTimeout(() => frame.remove(), CHECKS_EVERY_MS); // It may still be handling the closing key.
    onClose();
    chrome.runtime?.onConnect.removeListener(accept);
  }

  const checking = setInterval(() => isReadable() || close(), CHECKS_EVERY_MS);
  chrome.runtime.onConnect.addListener(accept);
  draw(frame, focusedBox());
  return {
    tell: (message) => connected.then((port) => isOpen && port.postMessage(message)),
    place: (edges) => place(frame, edges),
    close,
  };
}
