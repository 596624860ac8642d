import { css, html } from "lit";
import { define, WampElement } from "../base.js";

/** Systems count two clicks as one double click for up to this long. */
const DOUBLE_CLICK_MS = 500;
/** How far a hand or a finger strays between them, in pixels. */
const STRAY = 12;

/**
 * Takes the second half of a double click, which would otherwise hit whatever the first half
 * brought under the pointer: the next entry's Forget, or a dialog's confirming button.
 */
export class Shield extends WampElement {
  static styles = css`
    :host { display: contents; }
    div {
      margin: 0;
      padding: 0;
      border: 0;
      background: none;
      cursor: pointer;
    }
  `;

  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #lowering;

  /** Covers the spot of a click on a button, unless it is `data-repeats`. @param {MouseEvent} event */
  follow(event) {
    const isButton = (/** @type {EventTarget} */ target) =>
      target instanceof Element && target.matches("button:not([data-repeats])");
    // A key that presses a button makes a click too, whose `detail` is 0.
    if (!event.detail || !event.composedPath().some(isButton)) return;
    this.cover(new DOMRect(event.clientX - STRAY, event.clientY - STRAY, 2 * STRAY, 2 * STRAY));
  }

  /** @param {DOMRect} area */
  cover({ x, y, width, height }) {
    const sheet = this.renderRoot.querySelector("div");
    if (!sheet) return;
    const raise = (/** @type {boolean} */ raised) => {
      if (sheet.isConnected) sheet.togglePopover(raised);
      this.toggleAttribute("raised", raised);
    };
    sheet.style.cssText = `inset: ${y}px auto auto ${x}px; width: ${width}px; height: ${height}px`;
    raise(true);
    clearTimeout(this.#lowering);
    this.#lowering = setTimeout(raise, DOUBLE_CLICK_MS, false);
  }

  render() {
    const keepFocus = (/** @type {Event} */ event) => event.preventDefault();
    return html`<div popover="manual" @mousedown=${keepFocus}></div>`;
  }
}

define("wamp-shield", Shield);
