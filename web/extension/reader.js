// Finds the readable part of a page. The service worker injects this, and then calls `readPage`.

import { Readability } from "@mozilla/readability";

/** @typedef {{address: string, title: string, html: string, asksForPassword: boolean}} ReadPage */

const NOT_THE_TEXT = "input, textarea, select, img, picture, video, audio, canvas, svg, script";
/** wamp_py/extension/pages.py reads no more. */
const LONGEST_HTML = 1e6;

/** @returns {ReadPage} */
function readPage() {
  const copy = document.implementation.createHTMLDocument(document.title);
  copy.body.append(...(document.body ? shownIn(document.body, copy) : []));
  const serializer = (/** @type {Node} */ node) => /** @type {Element} */ (node);
  const article = new Readability(copy, { serializer }).parse();
  // Addresses and styles would fill the room that an entry has.
  for (const element of article?.content?.querySelectorAll("*") ?? []) {
    for (const name of element.getAttributeNames()) element.removeAttribute(name);
  }
  return {
    address: location.href,
    title: document.title,
    html: (article?.content?.innerHTML ?? "").slice(0, LONGEST_HTML),
    asksForPassword: [...document.querySelectorAll("input[type=password]")].some((field) =>
      field.checkVisibility(),
    ),
  };
}

/**
 * Copies of what a parent shows, also through shadow roots. What is hidden may be meant for a model
 * and not for the person, and what they are typing is not the page's.
 * @param {Element} parent
 * @param {Document} copy
 * @returns {Node[]}
 */
function shownIn(parent, copy) {
  const slotted = parent instanceof HTMLSlotElement ? parent.assignedNodes() : [];
  const nodes = slotted.length ? slotted : [...(parent.shadowRoot ?? parent).childNodes];
  return nodes.flatMap(
    /** @returns {Node[]} */ (node) => {
      if (node instanceof Text) return [copy.importNode(node)];
      if (!(node instanceof HTMLElement) || node.isContentEditable) return [];
      const { display, visibility, fontSize } = getComputedStyle(node);
      const isHidden = display === "none" || visibility !== "visible";
      const isTooSmall = fontSize === "0px" && !node.childElementCount;
      if (isHidden || isTooSmall || node.matches(NOT_THE_TEXT)) return [];
      const own = copy.importNode(node);
      for (const child of shownIn(node, copy)) own.append(child);
      return [own];
    },
  );
}

Object.assign(globalThis, { readPage });
