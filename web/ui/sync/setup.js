import { css, html, nothing } from "lit";
import { keyed } from "lit/directives/keyed.js";
import {
  choice,
  define,
  errorNotice,
  notice,
  property,
  state,
  submitted,
  WampElement,
} from "../base.js";
import { t } from "../words.js";
import { allowLocalTarget, isHub, siteWarning } from "./trust.js";

/** @typedef {[name: string, label: string, example: string]} Field */
/** @typedef {{id: string, label: string, hint: string, fields: Field[]}} Kind See sync/targets.py. */

/** Sets up a target on the first device. */
class SyncSetup extends WampElement {
  /** @type {Kind[]} */
  @property() accessor kinds = [];
  @state() accessor kind = "";
  @state() accessor isTested = false;

  static styles = css`fieldset .row { gap: 4px 20px; }`;

  /** @param {Record<string, string>} form */
  async #submit({ verb = "test", ...form }) {
    this.isTested = false;
    await this.attempt(async () => {
      await allowLocalTarget(this.host, `${form.url ?? form.endpoint}`);
      await this.request(`sync.${verb}`, form);
      if (verb === "test") this.isTested = true;
      else this.emit("wamp-sync-started");
    });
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
      class="card stack" aria-labelledby="title" @input=${() => (this.isTested = false)}
      @submit=${submitted((form) => this.whileBusy(() => this.#submit(form)))}
    >
      <h3 id="title">${t("Set up sync")}</h3>
      <fieldset aria-label=${t("Kind of storage")}>
        <div class="row">
          ${offered.map(({ id, label }) => choice(t(label), { type: "radio", name: "kind", value: id, checked: id === chosen, set: () => this.#choose(id) }))}
        </div>
      </fieldset>
      <p class="muted small">${t(hint)}</p>
      ${keyed(chosen, fields.map(this.#field))} ${siteWarning(this.host)} ${errorNotice(this.error)}
      ${this.isTested ? notice("success", t("The storage works: a file was written, read back and deleted.")) : nothing}
      ${this.busy ? html`<progress aria-label=${t("Working")}></progress>` : nothing}
      <div class="row">
        <button name="verb" value="test">${t("Test")}</button>
        <button name="verb" value="start" class="primary">${t("Start syncing")}</button>
      </div>
    </form>`;
  }
}

define("wamp-sync-setup", SyncSetup);
