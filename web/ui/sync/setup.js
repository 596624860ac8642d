import { css, html, nothing } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { define, errorNotice, notice, property, state, WampElement } from "../base.js";
import { t } from "../words.js";
import { allowLocalTarget, isHub, siteWarning } from "./trust.js";

/** @typedef {[name: string, label: string, example: string]} Field */
/** @typedef {{id: string, label: string, hint: string, fields: Field[]}} Kind See sync/targets.py. */

/** Sets up a target on the first device. */
class SyncSetup extends WampElement {
  /** @type {Kind[]} */
  @property() accessor kinds = [];
  @state() accessor kind = "";
  /** @type {"" | "busy" | "tested"} */
  @state() accessor stage = "";

  static styles = css`fieldset .row { gap: 4px 20px; }`;

  /** @param {SubmitEvent} event */
  async #submit(event) {
    event.preventDefault();
    if (this.stage === "busy") return;
    const form = Object.fromEntries(new FormData(/** @type {HTMLFormElement} */ (event.target)));
    const isTest = /** @type {HTMLButtonElement | null} */ (event.submitter)?.value !== "start";
    this.stage = "busy";
    const done = await this.attempt(async () => {
      await allowLocalTarget(this.host, `${form.url ?? form.endpoint}`);
      return this.request(isTest ? "sync.test" : "sync.start", form);
    });
    this.stage = done && isTest ? "tested" : "";
    if (done && !isTest) this.emit("wamp-sync-started");
  }

  #edited() {
    if (this.stage === "tested") this.stage = "";
  }

  /** @param {string} kind */
  #choose(kind) {
    this.kind = kind;
    this.error = null;
  }

  /** @param {Field} field */
  #field([name, label, example]) {
    return html`<label class="field">
      ${t(label)}
      <input
        name=${name} type=${name === "password" ? "password" : "text"} placeholder=${t(example)}
        autocomplete="off" autocapitalize="off" spellcheck="false"
      />
    </label>`;
  }

  render() {
    const offered = this.kinds.filter(({ id }) => id !== "folder" || isHub(this.host));
    const { id: chosen, hint, fields } = offered.find(({ id }) => id === this.kind) ?? offered[0];
    return html`<form
      class="card stack" aria-labelledby="title" @submit=${this.#submit} @input=${this.#edited}
    >
      <h3 id="title">${t("Set up sync")}</h3>
      <fieldset aria-label=${t("Kind of storage")}>
        <div class="row">
          ${offered.map(
            ({ id, label }) => html`<label class="choice">
              <input
                type="radio" name="kind" value=${id}
                .checked=${id === chosen} @change=${() => this.#choose(id)}
              />
              ${t(label)}
            </label>`,
          )}
        </div>
      </fieldset>
      <p class="muted small">${t(hint)}</p>
      ${keyed(chosen, fields.map(this.#field))} ${siteWarning(this.host)} ${errorNotice(this.error)}
      ${this.stage === "tested" ? notice("success", t("The storage works: a file was written, read back and deleted.")) : nothing}
      ${this.stage === "busy" ? html`<progress aria-label=${t("Working")}></progress>` : nothing}
      <div class="row">
        <button value="test">${t("Test")}</button>
        <button value="start" class="primary">${t("Start syncing")}</button>
      </div>
    </form>`;
  }
}

define("wamp-sync-setup", SyncSetup);
