// The box that a message is written in. It is known by what it is, never by a site's names for it.

const TEXT_FIELDS = /^(textarea|text|email|password|search|tel|url|number|date)$/;
const FOR_SECRETS = /password|one-time-code|cc-/;
const NARROWEST = 60;
/** Editors learn of a new selection from an event, a moment later. */
const SELECTION_MS = 50;
/** For this long after getting the focus, ProseMirror takes a caret at the start for a mistake. */
const FOCUSING_MS = 220;

/** @param {Node} node */
export const shadowOf = (node) =>
  node instanceof HTMLElement ? chrome.dom.openOrClosedShadowRoot(node) : null;

/** Through shadow roots, the nearest first. @param {Element} element */
export function ancestorsOf(element) {
  const found = [];
  for (let /** @type {Node | null} */ at = element.parentNode; at; ) {
    if (at instanceof Element) found.push(at);
    at = at instanceof ShadowRoot ? at.host : at.parentNode;
  }
  return found;
}

/** The textarea or rich editor that has the keyboard, if it could be a chat's. */
export function focusedBox() {
  let focused = document.activeElement;
  for (let inner = focused; inner; inner = shadowOf(inner)?.activeElement ?? null) focused = inner;
  return focused instanceof HTMLElement && isForMessages(focused) ? focused : undefined;
}

/**
 * No `<input>` is one, so neither is a password field that has been made to show its text.
 * @param {HTMLElement} box
 */
function isForMessages(box) {
  const isTextarea = box instanceof HTMLTextAreaElement;
  if (isTextarea ? box.readOnly : !box.isContentEditable || box.matches("input")) return false;
  // Terminals and code editors take their keys, passwords too, through one that nobody sees.
  if (!isShown(box) || box.offsetWidth < NARROWEST) return false;
  const showsDots = getComputedStyle(box).getPropertyValue("-webkit-text-security") !== "none";
  if (showsDots || FOR_SECRETS.test(box.getAttribute("autocomplete") ?? "")) return false;
  return [box, ...ancestorsOf(box)].every(
    (each) =>
      !each.matches("search, [role=search], [role=searchbox]") &&
      !(each.matches("form, [role=form]") && hasOtherFields(each, box)),
  );
}

/** @param {Element} element */
const isShown = (element) =>
  element.checkVisibility({ visibilityProperty: true, opacityProperty: true });

/** @param {Element} form @param {HTMLElement} box */
function hasOtherFields(form, box) {
  /** @type {NodeListOf<HTMLInputElement>} */
  const fields = form.querySelectorAll("input, textarea");
  return [...fields].some(
    (field) => field !== box && TEXT_FIELDS.test(field.type) && !field.readOnly && isShown(field),
  );
}

/** @param {HTMLElement} box */
export function textOf(box) {
  // biome-ignore lint/performance/useDomNodeTextContent: only this has the breaks between lines
  return box instanceof HTMLTextAreaElement ? box.value : box.innerText;
}

/** Without the part that has scrolled out of what holds it. @param {HTMLElement} box */
export function visiblePart(box) {
  let { top, right, bottom } = box.getBoundingClientRect();
  for (const holder of ancestorsOf(box).slice(0, -2)) {
    const edges = holder.getBoundingClientRect();
    if (getComputedStyle(holder).overflowY === "visible" || !edges.height) continue;
    [top, bottom] = [Math.max(top, edges.top), Math.min(bottom, edges.bottom)];
  }
  return { top, right, bottom };
}

/**
 * Puts text in front of the draft in a way that the editor knows of, and so can undo.
 * @param {HTMLElement} box
 * @param {string} text
 */
export async function prepend(box, text) {
  box.focus();
  await moveCaret("backward", FOCUSING_MS);
  if (focusedBox() !== box) return;
  // A rich editor takes several lines only as a paste. A plain one leaves that to the browser.
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  const options = { clipboardData, bubbles: true, cancelable: true, composed: true };
  if (box instanceof HTMLTextAreaElement || box.dispatchEvent(new ClipboardEvent("paste", options)))
    document.execCommand("insertText", false, text);
  await moveCaret("forward", SELECTION_MS);
  box.scrollTop = box.scrollHeight;
}

/** @param {"backward" | "forward"} direction @param {number} afterMs */
async function moveCaret(direction, afterMs) {
  const wait = (/** @type {number} */ ms) => new Promise((resolve) => setTimeout(resolve, ms));
  await wait(afterMs);
  getSelection()?.modify("move", direction, "documentboundary");
  await wait(SELECTION_MS);
}
