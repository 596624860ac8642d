import { diffWordsWithSpace } from "diff";
import { css, html } from "lit";

/** How much of what two texts share is shown on each side of a difference, in characters. */
const CONTEXT = 90;
/** Comparing takes the square of this. Past it, all between the common ends counts as different. */
const MOST_EDITS = 400;

/** @typedef {{value: string, added?: boolean, removed?: boolean}} Part */

/**
 * Both texts, each with the words that the other lacks marked.
 * @param {string} one
 * @param {string} other
 * @param {{fold: boolean}} options `fold` shortens long stretches that they share
 */
export function differences(one, other, { fold }) {
  const parts = compare(one, other);
  /** @param {"added" | "removed"} foreign */
  const side = (foreign) =>
    parts.map((part, index) => {
      if (part[foreign]) return "";
      if (part.added || part.removed) return html`<mark>${part.value}</mark>`;
      return fold ? folded(part.value, index === parts.length - 1) : part.value;
    });
  return [side("added"), side("removed")];
}

/** @param {string} one @param {string} other @returns {Part[]} */
export function compare(one, other) {
  return diffWordsWithSpace(one, other, { maxEditLength: MOST_EDITS }) ?? ends(one, other);
}

/** @param {string} shared @param {boolean} isLast */
function folded(shared, isLast) {
  const characters = [...shared];
  if (characters.length < 4 * CONTEXT) return shared;
  const [head, tail] = [characters.slice(0, CONTEXT), isLast ? [] : characters.slice(-CONTEXT)];
  // Whole words, where the script has spaces between them.
  const before = head.join("").replace(/\s\S{0,20}$/, "");
  const after = tail.join("").replace(/^\S{0,20}\s/, "");
  return html`${before}<span class="muted"> […] </span>${after}`;
}

/** @param {string} one @param {string} other @returns {Part[]} */
function ends(one, other) {
  const [a, b] = [[...one], [...other]];
  const shortest = Math.min(a.length, b.length);
  let [start, end] = [0, 0];
  while (start < shortest && a[start] === b[start]) start += 1;
  while (start + end < shortest && a.at(-1 - end) === b.at(-1 - end)) end += 1;
  return [
    { value: a.slice(0, start).join("") },
    { value: a.slice(start, a.length - end).join(""), removed: true },
    { value: b.slice(start, b.length - end).join(""), added: true },
    { value: a.slice(a.length - end).join("") },
  ];
}

export const differenceStyles = css`
  mark {
    border-radius: 3px;
    background: color-mix(in srgb, var(--warning) 22%, transparent);
    color: inherit;
  }
`;
