// What a page shows while its own chat feeds memory: a notice the first time, and each new fact.

import { css, html, nothing } from "lit";
import { define, errorNotice, iconButton, state, WampElement } from "./base.js";
import { language, t, useWords } from "./words.js";

/** A fact that is left alone still waits in Review. */
const SHOWN_MS = 30e3;

const FACTS_AT_ONCE = 3;

/**
 * @typedef {{id: string, text: string}} Fact
 * @typedef {{space: string, facts: Fact[]}} Question Facts of one message, decided on together.
 */

/** It sits at the top, clear of a chat's own input, and never takes the keyboard. */
class Prompts extends WampElement {
  /** @type {"" | "kept" | "stopped"} */
  @state() accessor notice = "";
  /** @type {Question[]} */
  @state() accessor questions = [];
  @state() accessor editing = false;
  stopKeeping = async () => {};

  static styles = css`
    :host { all: initial !important; display: contents !important; }
    aside {
      position: fixed;
      inset: 12px 12px auto auto;
      z-index: 2147483000;
      display: grid;
      gap: 8px;
      width: min(340px, 100vw - 24px);
      color-scheme: var(--wamp-color-scheme, light dark);
      color: var(--text);
      font: 14px/1.4 var(--font);
    }
    .card { --gap: 8px; padding: 12px 14px; box-shadow: var(--shadow); }
    .fact { max-height: 20vh; overflow-y: auto; font-weight: 600; }
    .title { flex-wrap: nowrap; margin: -8px -10px -8px 0; }
    .actions { justify-content: end; }
    @media (max-height: 640px) {
      aside { max-height: calc(100dvh - 24px); overflow-y: auto; }
      .card { box-shadow: none; } /* Scrolling would cut it off. */
    }
    @media print { aside { display: none; } }
  `;

  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  connectedCallback() {
    super.connectedCallback();
    useWords(this.host.words);
    this.listen("words", () => useWords(this.host.words));
    this.listen("reset", () => this.#clear());
    // A fact may quote what was erased.
    this.listen("erased", () => this.#leaveFacts());
  }

  /** @param {string} space @param {Fact[]} found */
  add(space, found) {
    const asked = this.questions.flatMap(({ facts }) => facts.map(({ id }) => id));
    const fresh = found.filter(({ id }) => !asked.includes(id));
    while (fresh.length) {
      this.questions = [...this.questions, { space, facts: fresh.splice(0, FACTS_AT_ONCE) }];
    }
  }

  #clear() {
    this.notice = "";
    this.#leaveFacts();
  }

  #leaveFacts() {
    Object.assign(this, { questions: [], editing: false, error: null });
  }

  #acknowledge() {
    if (this.notice) this.host.local.set("told", true);
    this.notice = "";
  }

  updated() {
    clearTimeout(this.#timer);
    if (!this.notice && !this.questions.length && !this.error) return;
    this.#timer = setTimeout(() => {
      const isInUse = this.editing || this.renderRoot.querySelector(":hover, :focus");
      if (isInUse || document.hidden) return this.requestUpdate();
      this.#acknowledge();
      this.#leaveFacts();
    }, SHOWN_MS);
  }

  #stop() {
    this.host.local.set("told", true);
    this.#leaveFacts();
    this.notice = "stopped";
    this.attempt(() => this.stopKeeping());
  }

  async #openPrivacy() {
    this.#acknowledge();
    await (await import("./panel.js")).openPanel(this.host, "privacy");
  }

  /** A fact whose field was emptied is dismissed. @param {boolean} keep */
  async #decide(keep) {
    const [question] = this.questions;
    const fields = this.renderRoot.querySelectorAll("textarea");
    this.space = question.space;
    let error = null;
    for (const [index, { id, text: own }] of question.facts.entries()) {
      const text = fields[index]?.value.trim() ?? own;
      const params = { id, keep: keep && Boolean(text), text: text === own ? undefined : text };
      if (await this.change("loop.answer_prompt", params)) continue;
      if (this.error?.code !== "NOT_FOUND") return;
      if (params.keep) error = this.error; // It may have been dismissed in another tab.
    }
    this.questions = this.questions.filter((each) => each !== question);
    Object.assign(this, { editing: false, error });
  }

  #edit() {
    this.editing = true;
    this.focusOn("textarea");
  }

  /** A site sees our field only as this element, so its shortcuts would fire on typing. */
  #onKey(/** @type {KeyboardEvent} */ event) {
    event.stopPropagation();
    if (event.type !== "keydown" || event.isComposing) return;
    if (event.key === "Escape") {
      if (!this.editing) this.#leaveFacts();
      this.editing = false;
    } else if (event.key === "Enter" && event.target instanceof HTMLTextAreaElement) {
      event.preventDefault();
      this.#decide(true);
    }
  }

  #notice() {
    const isKept = this.notice === "kept";
    return html`<div class="card stack">
      <p>
        ${
          isKept
            ? t("This site keeps your conversation in this browser, so that it can remember you.")
            : t("This site no longer keeps your conversations.")
        }
        <button class="link" @click=${this.#openPrivacy}>${t("Privacy")}</button>
      </p>
      <div class="row actions">
        ${isKept ? html`<button class="quiet" @click=${this.#stop}>${t("Turn off")}</button>` : nothing}
        <button @click=${this.#acknowledge}>${t("OK")}</button>
      </div>
    </div>`;
  }

  #question() {
    const { questions, editing } = this;
    const more = questions.length > 1 ? t("1 of {number}", { number: questions.length }) : "";
    return html`<div class="card stack">
      <div class="row title">
        <span class="muted spacer">${t("Remember this?")} ${more}</span>
        ${iconButton("close", t("Decide later"), this.#leaveFacts)}
      </div>
      ${questions[0].facts.map(({ text }) =>
        editing
          ? html`<textarea rows="2" dir="auto" aria-label=${t("The fact")} .value=${text}></textarea>`
          : html`<p class="fact" dir="auto">${text}</p>`,
      )}
      <div class="row actions">
        <button class="quiet" @click=${this.#onPress(false)}>${t("Dismiss")}</button>
        <button class="quiet" ?hidden=${editing} @click=${this.#edit}>${t("Edit")}</button>
        <button class="primary" @click=${this.#onPress(true)}>${t("Keep")}</button>
      </div>
    </div>`;
  }

  /**
   * The second half of a double click must not decide on the next fact.
   * @param {boolean} keep
   */
  #onPress(keep) {
    return (/** @type {MouseEvent} */ event) => event.detail < 2 && this.#decide(keep);
  }

  render() {
    return html`<aside
      aria-label=${t("Memory")} aria-live="polite" lang=${language()} dir="ltr"
      @keydown=${this.#onKey} @keypress=${this.#onKey} @keyup=${this.#onKey}
    >
      ${this.notice ? this.#notice() : nothing} ${this.questions.length ? this.#question() : nothing}
      ${errorNotice(this.error)}
    </aside>`;
  }
}

define("wamp-prompts", Prompts);

/** @type {Prompts | undefined} */
let prompts;

/** @param {import("./base.js").Host} host */
function promptsOn(host) {
  prompts ??= Object.assign(/** @type {Prompts} */ (document.createElement("wamp-prompts")), {
    host,
  });
  prompts.space = host.space;
  if (!prompts.isConnected) document.documentElement.append(prompts); // Routers replace <body>.
  return prompts;
}

/** @param {import("./base.js").Host} host @param {() => Promise<void>} stopKeeping */
export function tellOfKeeping(host, stopKeeping) {
  if (host.local.get("told") || !host.local.get("untold_since")) return;
  Object.assign(promptsOn(host), { notice: "kept", stopKeeping });
}

/** @param {import("./base.js").Host} host @param {string} space @param {Fact[]} facts */
export function suggest(host, space, facts) {
  promptsOn(host).add(space, facts);
}
