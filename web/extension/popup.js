// The toolbar button's window. It goes by the copy of the picks, so opening it starts no engine.

import { css, html, nothing } from "lit";
import { define, errorNotice, notice, state, WampElement } from "../ui/base.js";
import { stateOf, watchStates } from "./decisions.js";
import { request } from "./deliver.js";
import { keepingNotice, switches } from "./switches.js";

class Popup extends WampElement {
  /** @type {import("./decisions.js").SiteState | undefined} */
  @state() accessor state;
  /** How "Remember this page" is going. */
  @state() accessor kept = "";

  static styles = css`
    main { width: 360px; padding: 16px; background: var(--surface); color: var(--text); font: 14px/1.4 var(--font); }
    h1 { font-size: 1.2em; }
    .notice-text { flex-basis: 8em; }
    .actions { padding-top: 12px; border-top: 1px solid var(--line); }
    .actions button { flex: auto; padding: 0 8px; white-space: nowrap; }
  `;

  /** @type {chrome.tabs.Tab | undefined} */
  #tab;
  /** Empty where the extension keeps nothing. */
  #origin = "";
  /** Choices that the engine has yet to save, which takes seconds if it was asleep. */
  #saving = 0;

  constructor() {
    super();
    watchStates(() => this.#refresh());
    chrome.tabs.query({ active: true, currentWindow: true }).then(([tab]) => {
      this.#tab = tab;
      if (tab?.url?.startsWith("http") && !tab.incognito) this.#origin = new URL(tab.url).origin;
      this.#refresh();
    });
  }

  async #refresh() {
    const state = await stateOf(this.#origin);
    this.state = this.#saving && this.state ? { ...state, on: this.state.on } : state;
  }

  /** @param {import("./decisions.js").Feature} feature @param {boolean} isOn */
  async #switch(feature, isOn) {
    const others = this.state?.on.filter((each) => each !== feature) ?? [];
    this.state &&= { ...this.state, on: isOn ? [...others, feature] : others };
    this.#saving += 1;
    await this.attempt(() => request("sites.pick", { origin: this.#origin, [feature]: isOn }));
    this.#saving -= 1;
    await this.#refresh();
  }

  async #rememberPage() {
    this.kept = "Reading the page…";
    const page = await this.attempt(() => request("remember_page", { tab: this.#tab?.id }));
    this.kept = page ? `Remembered, in ${page.space}.` : "";
  }

  /** @param {import("./decisions.js").SiteState} state */
  #site(state) {
    if (!this.#origin) {
      const why = this.#tab?.incognito
        ? "Nothing is offered or kept in a private window."
        : "On a site, this is where you choose what is offered and kept.";
      return html`<h1>Your memory</h1><p class="muted">${why}</p>${keepingNotice(state, "")}`;
    }
    const change = this.#switch.bind(this);
    return html`<h1>${new URL(this.#origin).host}</h1>
      ${switches(state.on, change)}
      ${this.#saving ? html`<p class="muted" role="status">Saving…</p>` : keepingNotice(state, "on this site")}`;
  }

  render() {
    if (!this.state) return nothing;
    return html`<main class="stack">
      ${this.#site(this.state)} ${errorNotice(this.error)}
      ${this.kept ? notice("info", this.kept) : nothing}
      <div class="row actions">
        <button ?hidden=${!this.#origin} @click=${this.#rememberPage}>Remember this page</button>
        <button @click=${() => chrome.runtime.openOptionsPage()}>Open my memory</button>
      </div>
    </main>`;
  }
}

define("wamp-popup", Popup);
