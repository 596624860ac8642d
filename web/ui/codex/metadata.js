import { html, nothing } from "lit";
import { opening } from "../format.js";

const MOST_IN_A_LIST = 3;

/** Any JSON value as text. @param {unknown} value @returns {string} */
export function inWords(value) {
  if (Array.isArray(value)) return value.map(inWords).join(", ");
  return typeof value === "string" ? value : JSON.stringify(value);
}

/**
 * An entry's metadata: all of it, or for a list the first few values that its text does not hold.
 * @param {import("./card.js").Entry} entry
 * @param {{whole: boolean}} options
 */
export function metadataList({ text, metadata }, { whole }) {
  const all = Object.entries(metadata ?? {}).map(([name, value]) => [name, inWords(value)]);
  const shown = whole
    ? all
    : all.filter(([, value]) => !text.includes(value)).slice(0, MOST_IN_A_LIST);
  if (!shown.length) return nothing;
  return html`<dl class="meta metadata">
    ${shown.map(
      ([name, value]) =>
        html`<div><dt>${name}</dt> <dd dir="auto">${whole ? value : opening(value, 60)}</dd></div>`,
    )}
  </dl>`;
}
