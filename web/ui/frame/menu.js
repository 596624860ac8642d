import { css, html } from "lit";
import { define, icon, state, WampElement } from "../base.js";

/** @typedef {[label: string, icon: import("../icons.js").IconName, act: () => unknown]} Item */

const EDGE = 8;

/** A button that opens a menu. @param {WampElement} element @param {string} label @param {() => Array<Item | false>} items */
export function menuButton(element, label, items) {
  const open = (/** @type {Event} */ { currentTarget: anchor }) =>
    element.emit("wamp-menu", { anchor, items: items().filter(Boolean) });
  return html`<button class="icon-only more" aria-haspopup="menu" aria-label=${label} title=${label} @click=${open}
    >${icon("more")}</button>`;
}

/** The one menu, which lies beside whichever button opened it. */
class Menu extends WampElement {
  /** @type {Item[]} */
  @state() accessor items = [];

  static styles = css`
    :host { display: contents; }
    [popover] {
      min-width: 200px;
      margin: 0;
      padding: 5px;
      border: 1px solid var(--line);
      border-radius: var(--radius);
      background: var(--surface);
      box-shadow: var(--shadow);
      color: inherit;
    }
    button { display: flex; justify-content: start; gap: 10px; width: 100%; border: 0; outline-offset: -2px; font-weight: 400; }
    .icon { color: var(--muted); }
  `;

  /** @type {HTMLElement | undefined} */
  #anchor;

  /** @param {{anchor: HTMLElement, items: Item[]}} menu */
  async show({ anchor, items }) {
    [this.#anchor, this.items] = [anchor, items];
    await this.updateComplete;
    const list = this.find("[popover]");
    list.togglePopover(true);
    const { top, bottom, right } = anchor.getBoundingClientRect();
    const { offsetWidth: width, offsetHeight: height } = list;
    const y = bottom + height + EDGE < innerHeight ? bottom : top - height;
    list.style.inset = `${Math.max(EDGE, y)}px auto auto ${Math.max(EDGE, right - width)}px`;
    this.focusOn("button");
  }

  close() {
    this.find("[popover]").togglePopover(false);
    this.#anchor?.focus();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const buttons = [...this.renderRoot.querySelectorAll("button")];
    const at = buttons.indexOf(/** @type {HTMLButtonElement} */ (event.target));
    const next = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
    if (next !== undefined) buttons.at(next % buttons.length)?.focus();
    else if (event.key === "Escape" || event.key === "Tab") this.close();
    else return;
    event.preventDefault();
  }

  render() {
    return html`<div popover role="menu" @keydown=${this.#onKey} @click=${{ handleEvent: () => this.close(), capture: true }}>
      ${this.items.map(([label, name, act]) => html`<button role="menuitem" @click=${act}>${icon(name)} ${label}</button>`)}
    </div>`;
  }
}

define("wamp-menu", Menu);
