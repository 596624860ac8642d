import { css, html, nothing } from "lit";
import { define, errorNotice, state, submitted, WampElement } from "../base.js";
import { t } from "../words.js";

/**
 * @typedef {object} Question
 * @property {string} title
 * @property {unknown} body text, or fields whose values reach `run` by name
 * @property {string} confirm the label of the button that runs it
 * @property {(values: Record<string, string>) => Promise<unknown>} run
 *   If it fails, the dialog stays open and says why. If it gives a Question, that is asked next.
 * @property {boolean} [danger]
 * @property {{label: string, question: Question}} [instead] a destructive alternative
 */

class Dialog extends WampElement {
  /** @type {Question | null} */
  @state() accessor question = null;

  static styles = css`
    dialog {
      width: min(420px, 100vw - 32px);
      padding: 22px;
      border: 1px solid var(--line);
      border-radius: calc(var(--radius) * 1.4);
      background: var(--surface);
      box-shadow: var(--shadow);
      color: inherit;
      animation: rise 0.16s ease-out;
    }
    ::backdrop { background: rgb(12 14 16 / 0.45); }
    h2 { font-size: 1.3em; }
    .row { justify-content: end; margin-top: 8px; }
    @keyframes rise {
      from { translate: 0 8px; }
    }
  `;

  /** @param {Question} question */
  async show(question) {
    this.close();
    await this.updateComplete;
    this.question = question;
    await this.updateComplete;
    this.find("dialog").showModal();
    this.find("input")?.select();
  }

  close() {
    this.find("dialog")?.close();
    this.question = null;
    this.error = null;
  }

  /** @param {Record<string, string>} values */
  async #submit(values) {
    if (this.busy) return;
    /** @type {any} */
    const next = await this.whileBusy(() => this.attempt(async () => this.question?.run(values)));
    if (this.error) return;
    if (typeof next?.run === "function") return this.show(next);
    this.close();
    this.emit("wamp-changed");
  }

  /** Escape belongs to this dialog, not to the panel behind it. @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.key !== "Escape") return;
    event.preventDefault();
    this.close();
  }

  /** @param {Question} question */
  #form({ title, body, confirm, danger, instead }) {
    return html`<form class="stack" @submit=${submitted(this.#submit)}>
      <h2 id="title">${title}</h2>
      <div id="body" class="stack">${body}</div>
      ${errorNotice(this.error)}
      ${this.busy ? html`<progress aria-label=${t("Working")}></progress>` : nothing}
      <div class="row">
        ${instead && html`<button type="button" class="danger" @click=${() => this.show(instead.question)}>${instead.label}</button>`}
        <span class="spacer"></span>
        <button type="button" class="quiet" @click=${this.close}>${t("Cancel")}</button>
        <button class="primary ${danger ? "danger" : ""}">${confirm}</button>
      </div>
    </form>`;
  }

  render() {
    return html`<dialog aria-labelledby="title" aria-describedby="body" @keydown=${this.#onKey}>
      ${this.question && this.#form(this.question)}
    </dialog>`;
  }
}

define("wamp-dialog", Dialog);
