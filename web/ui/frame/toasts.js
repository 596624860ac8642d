import { css, html } from "lit";
import { repeat } from "lit/directives/repeat.js";
import { define, iconButton, state, WampElement } from "../base.js";
import { t } from "../words.js";

/**
 * @typedef {object} Toast
 * @property {string} text
 * @property {() => Promise<unknown>} [undo] holds the only copy of what was erased
 * @property {string} [space] where it happened
 */

const PLAIN_MS = 4000;
const LONG_TEXT = 60; // characters that take longer than that to read
const UNDO_MS = 10_000;

class Toasts extends WampElement {
  /** @type {Toast[]} */
  @state() accessor toasts = [];

  static styles = css`
    [role="status"] {
      display: grid;
      gap: 1px;
      max-height: min(132px, 24vh);
      overflow-y: auto;
      scrollbar-width: thin;
    }
    .toast {
      gap: 4px;
      padding: 5px var(--side);
      background: color-mix(in srgb, var(--text) 92%, var(--background));
      color: var(--background);
      font-size: 0.93em;
    }
    .clamp { flex: 1; line-height: 1.3; }
    .toast button, .toast button.icon-only:not(.primary):hover:enabled {
      flex: none;
      border-color: transparent;
      outline-color: currentColor;
      background: color-mix(in srgb, currentColor 14%, transparent);
      color: inherit;
      font-weight: 600;
    }
    .toast button.icon-only { margin-right: -10px; background: none; }
  `;

  /** A way back stays its full time, however many follow it. @param {Toast} toast */
  async show(toast) {
    this.toasts = [...this.toasts.filter((shown) => shown.undo), toast];
    this.#expire(toast, toast.undo || toast.text.length > LONG_TEXT ? UNDO_MS : PLAIN_MS);
    await this.updateComplete;
    const list = this.find("[role=status]");
    list.scrollTop = list.scrollHeight;
  }

  /** Dismisses those about one space, or else all. @param {string} [space] */
  clear(space) {
    this.toasts = this.toasts.filter((shown) => space && shown.space !== space);
  }

  /** Takes back the latest thing that can be. Says whether there was one. */
  undoLatest() {
    const toast = this.toasts.findLast((shown) => shown.undo);
    if (toast) this.#undo(toast);
    return Boolean(toast);
  }

  /** A toast waits while the keyboard is on it. @param {Toast} toast @param {number} delay */
  #expire(toast, delay) {
    setTimeout(() => {
      if (this.renderRoot.querySelector(":focus-visible")) this.#expire(toast, PLAIN_MS);
      else this.#dismiss(toast);
    }, delay);
  }

  /** @param {Toast} toast */
  #dismiss(toast) {
    this.toasts = this.toasts.filter((shown) => shown !== toast);
  }

  /** @param {Toast} toast */
  async #undo(toast) {
    this.#dismiss(toast);
    await this.attempt(async () => toast.undo?.());
    if (this.error)
      this.show({ ...toast, text: `${t("Could not undo.")} ${t(this.error.message)}` });
    this.emit("wamp-changed");
  }

  /** @param {Toast} toast */
  #toast(toast) {
    const undo = html`<button
      aria-description=${toast.text}
      aria-keyshortcuts="Control+Z Meta+Z"
      @click=${() => this.#undo(toast)}
    >${t("Undo")}</button>`;
    return html`<div class="toast line">
      <span class="clamp">${toast.text}</span>
      ${toast.undo && undo}
      ${iconButton("close", t("Dismiss"), () => this.#dismiss(toast))}
    </div>`;
  }

  render() {
    return html`<div role="status" aria-atomic="false">
      ${repeat(
        this.toasts,
        (toast) => toast,
        (toast) => this.#toast(toast),
      )}
    </div>`;
  }
}

define("wamp-toasts", Toasts);
