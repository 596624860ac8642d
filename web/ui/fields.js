// The parts of forms and lists that many views draw.

import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { repeat } from "lit/directives/repeat.js";
import { icon } from "./icons.js";

/**
 * A listener for `submit`. `act` gets the form's fields by name, the pressed button's included.
 * @param {(values: Record<string, string>, form: HTMLFormElement) => unknown} act
 */
export function submitted(act) {
  /** @this {unknown} Lit gives the element that drew the form. @param {SubmitEvent} event */
  return function (event) {
    event.preventDefault();
    const form = /** @type {HTMLFormElement} */ (event.target);
    const values = Object.fromEntries(new FormData(form, event.submitter));
    act.call(this, /** @type {Record<string, string>} */ (values), form);
  };
}

/**
 * @typedef {object} Choice
 * @property {"checkbox" | "radio" | "switch"} [type]
 * @property {string} [name]
 * @property {string} [value]
 * @property {boolean} [checked] with `set`, the box always shows this; without, it starts so
 * @property {(checked: boolean) => unknown} [set]
 * @property {string} [hint] a line under a label of plain text
 * @property {boolean} [disabled]
 */

/** A box or a radio button with its label. @param {unknown} label @param {Choice} options */
export function choice(label, { type, name, value, checked = false, set, hint, disabled }) {
  return html`<label class="choice">
    <input
      type=${type === "radio" ? type : "checkbox"} role=${type === "switch" ? type : nothing}
      name=${name ?? nothing} value=${value ?? nothing} ?required=${type === "radio"} ?disabled=${disabled}
      aria-label=${hint ? label : nothing} aria-description=${hint ?? nothing}
      .checked=${set ? live(checked) : checked} @change=${(/** @type {any} */ { target }) => set?.(target.checked)}
    />
    <span class="spacer">${label} ${hint && html`<span class="hint muted small">${hint}</span>`}</span>
  </label>`;
}

/** A listener for `input` or `change`. @param {(value: string) => unknown} take */
export const valued = (take) => (/** @type {Event} */ event) =>
  take(/** @type {HTMLInputElement} */ (event.target).value);

/** @param {import("./icons.js").IconName} name @param {string} label @param {(event: Event) => unknown} act */
export function iconButton(name, label, act, look = "") {
  return html`<button type="button" class="icon-only ${look}" aria-label=${label} title=${label} @click=${act}
    >${icon(name)}</button>`;
}

/**
 * Rows that keep their elements, and so the keyboard, when the list changes around them.
 * @type {<Item extends {id: unknown}>(items: Item[], draw: (item: Item, index: number) => unknown) => unknown}
 */
export const byId = (items, draw) => repeat(items, ({ id }) => id, draw);

/** With the item, or without it if it is there. @type {<Item>(list: Item[], item: Item) => Item[]} */
export const toggled = (list, item) =>
  list.includes(item) ? list.filter((other) => other !== item) : [...list, item];

/** Ctrl+Enter, or Cmd+Enter, submits a form from inside its text area. @param {KeyboardEvent} event */
export function submitOnShortcut(event) {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  /** @type {HTMLFormElement} */ (event.currentTarget).requestSubmit();
}
