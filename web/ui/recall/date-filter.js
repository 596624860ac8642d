import { css, html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { baseStyles, define, WampElement } from "../base.js";
import { t } from "../words.js";

/** @typedef {{since: string, until: string}} Days Each as 2026-03-01, or empty. */

/** @type {Days} */
export const ANY_DAY = { since: "", until: "" };

/** A first and a last day. Sends `wamp-days`. */
class DateFilter extends WampElement {
  static properties = { days: { attribute: false }, open: { state: true } };

  static styles = [
    baseStyles,
    css`
      .row { align-items: end; gap: 6px 8px; }
      .field { flex: 1 1 9.5em; max-width: 12em; }
      .chip { border-color: var(--line-strong); background: none; }
    `,
  ];

  constructor() {
    super();
    this.days = ANY_DAY;
    this.open = false;
  }

  /** @param {{target: HTMLInputElement}} event */
  #onChange({ target }) {
    this.emit("wamp-days", { ...this.days, [target.name]: target.value });
  }

  async #toggle() {
    this.open = !this.#isShown;
    if (!this.open) this.emit("wamp-days", ANY_DAY);
    await this.updateComplete;
    /** @type {HTMLElement} */ (this.renderRoot.querySelector("input, button")).focus();
  }

  get #isShown() {
    return this.open || Boolean(this.days.since || this.days.until);
  }

  /** @param {keyof Days} name @param {string} label */
  #field(name, label) {
    return html`<label class="field">${label}
      <input type="date" name=${name} max="9999-12-31" .value=${live(this.days[name])} @change=${this.#onChange} />
    </label>`;
  }

  render() {
    const shown = this.#isShown;
    return html`<div class="row" role="group" aria-label=${t("Filter by date")}>
      ${shown ? [this.#field("since", t("From")), this.#field("until", t("To"))] : nothing}
      <button class=${shown ? "quiet" : "chip"} @click=${this.#toggle}>
        ${shown ? t("Any date") : t("Filter by date")}
      </button>
    </div>`;
  }
}

define("wamp-date-filter", DateFilter);
