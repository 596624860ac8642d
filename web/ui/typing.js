// An edit is saved without the text that it changes. Nothing can reach the `sessionStorage` of a tab
// that is away, so a copy there would outlive the erasure of its entry.

import { compare } from "./difference.js";

/** @typedef {Array<string | [start: number, end: number]>} Typing New words, and places of old ones. */

/** @param {string} stored @param {string} edited @returns {Typing} */
export function typingOver(stored, edited) {
  /** @type {Typing} */
  const typing = [];
  let place = 0;
  for (const { value, added, removed } of compare(stored, edited)) {
    if (added) typing.push(value);
    else if (!removed) typing.push([place, place + value.length]);
    if (!added) place += value.length;
  }
  return typing;
}

/** @param {Typing[number]} part */
export const isNew = (part) => typeof part === "string";

/** The edited text again. @param {string} stored @param {Typing} typing */
export function retyped(stored, typing) {
  return typing.map((part) => (isNew(part) ? part : stored.slice(...part))).join("");
}

/** All that is left of an edit once the stored text is gone. @param {Typing} typing */
export function typedAlone(typing) {
  return typing.flatMap((part) => (isNew(part) && part.trim()) || []).join(" ");
}
