import { css, html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import {
  choice,
  define,
  errorNotice,
  notice,
  property,
  state,
  submitted,
  valued,
  WampElement,
} from "../base.js";
import { t } from "../words.js";
import { reachEndpoint } from "./local-network.js";
import { endpointParams, keepVisitKey } from "./visit-key.js";

/**
 * @typedef {{name: string, url: string, model: string, local: boolean}} Preset
 * @typedef {object} Endpoint
 * @property {string} url
 * @property {string} host
 * @property {string} model
 * @property {number} timeout
 * @property {number | null} context
 * @property {boolean} is_sites
 * @property {boolean} uses_key
 * @property {boolean} lacks_key
 * @property {boolean} remember_key
 */

const BLANK = {
  url: "",
  model: "",
  key: "",
  timeout: "",
  context: "",
  remember: false,
  dropKey: false,
};

/** The form that names the scribe's endpoint. It sends `wamp-scribe-setup-done` when finished. */
class ScribeSetup extends WampElement {
  /** @type {Endpoint | null} */
  @property() accessor endpoint = null;
  /** @type {Preset[]} */
  @property() accessor presets = [];
  @state() accessor form = BLANK;
  /** @type {{ok: boolean, message: string} | "testing" | null} */
  @state() accessor verdict = null;

  static styles = css`
    :host { scroll-padding-bottom: 80px; }
    form { --gap: 14px; padding: 16px 16px 0; }
    .actions {
      position: sticky;
      bottom: 0;
      margin-inline: -16px;
      padding: 12px 16px;
      border-top: 1px solid var(--line);
      background: var(--background);
    }
    .pair { display: grid; grid-template-columns: 1fr 1fr; gap: 12px; }
    .leaves { --gap: 4px; background: var(--wash); border: 0; padding: 12px; }
  `;

  /** Counts edits and tests, so that a slow test cannot pass judgement on newer settings. */
  #revision = 0;

  connectedCallback() {
    super.connectedCallback();
    if (!this.endpoint) return;
    const { url, model, timeout, context, remember_key: remember } = this.endpoint;
    const numbers = { timeout: String(timeout), context: String(context ?? "") };
    this.form = { ...BLANK, url, model, remember, ...numbers };
  }

  firstUpdated() {
    this.focusOn(this.endpoint?.lacks_key ? "[name=key]" : "select");
  }

  /** @param {Partial<typeof BLANK>} change */
  #edit(change) {
    this.form = { ...this.form, ...change };
    this.#revision++;
    this.verdict = this.error = null;
  }

  /** @param {string} name */
  #choosePreset(name) {
    const preset = this.presets.find((candidate) => candidate.name === name);
    // A key typed for one provider is not for the next.
    this.#edit({ url: preset?.url ?? "", model: preset?.model ?? "", key: "", context: "" });
  }

  #params() {
    const { url, model, key, timeout, context, remember, dropKey } = this.form;
    return {
      url,
      model,
      key: key || (dropKey ? "" : null),
      timeout: Number(timeout),
      context: Number(context),
      remember_key: remember,
      ...endpointParams(this.host),
    };
  }

  async #test() {
    const revision = ++this.#revision;
    this.verdict = "testing";
    const verdict = await this.attempt(() =>
      reachEndpoint(this.host, "scribe.test", this.#params(), this.space),
    );
    if (revision === this.#revision) this.verdict = verdict ?? null;
  }

  /** @param {"scribe.configure" | "scribe.unconfigure"} method */
  #submit(method) {
    return this.attempt(async () => {
      const { visit_key } = await this.request(method, this.#params());
      keepVisitKey(this.host, visit_key);
      this.emit("wamp-scribe-setup-done");
    });
  }

  render() {
    return html`<form class="stack" novalidate @submit=${submitted(() => this.#submit("scribe.configure"))}>
      <div class="card stack small leaves">
        <h3>${t("What leaves the page")}</h3>
        <p>
          ${t("Your messages, the key, your profile and pins, and the entries that the chat looks up or writes are sent to the endpoint you set here. The rest of your memory never leaves the page.")}
        </p>
      </div>
      ${this.#presetField()}
      ${this.#field("url", t("Endpoint URL"), "url", t("Any OpenAI-compatible one, often ending in /v1"))}
      ${this.#field("model", t("Model"), "text", t("One that can call tools"))}
      ${this.#keyFields()}
      <div class="pair">
        ${this.#field("timeout", t("Timeout (s)"), "number", "120")}
        ${this.#field("context", t("Context (tokens)"), "number", t("Automatic"))}
      </div>
      <div class="stack actions">${errorNotice(this.error)} ${this.#verdict()} ${this.#buttons()}</div>
    </form>`;
  }

  #buttons() {
    const remove = html`<button type="button" class="quiet danger"
      @click=${() => this.#submit("scribe.unconfigure")}>${t("Remove")}</button>`;
    return html`<div class="row">
      <button type="submit" class="primary">${t("Save")}</button>
      <button type="button" @click=${this.#test}>${t("Test connection")}</button>
      <span class="spacer"></span>
      ${this.endpoint ? remove : nothing}
    </div>`;
  }

  #presetField() {
    /** @param {boolean} local */
    const options = (local) =>
      this.presets
        .filter((preset) => preset.local === local)
        .map(({ name, url }) => html`<option .selected=${url === this.form.url}>${name}</option>`);
    const custom = this.presets.every(({ url }) => url !== this.form.url);
    return html`<div class="field">
      <label for="preset">${t("Provider")}</label>
      <select id="preset" @change=${valued((name) => this.#choosePreset(name))}>
        <option .selected=${custom}>${t("Custom")}</option>
        <optgroup label=${t("Hosted")}>${options(false)}</optgroup>
        <optgroup label=${t("On this device")}>${options(true)}</optgroup>
      </select>
    </div>`;
  }

  #keyFields() {
    const { endpoint, form } = this;
    const used = endpoint?.uses_key && !form.dropKey;
    const kept = used && URL.canParse(form.url) && new URL(form.url).host === endpoint.host;
    const hint = !kept
      ? t("Optional")
      : endpoint.lacks_key
        ? t("Needed in this tab")
        : t("Unchanged");
    const drop = html`<p class="small"><button type="button" class="link"
      @click=${() => this.#edit({ dropKey: true })}>${t("Stop using this key")}</button></p>`;
    const keep = choice(t("Remember the key on this device"), {
      hint: t("Otherwise it ends with this tab. Either way, scripts on this site can read it."),
      checked: form.remember,
      set: (remember) => this.#edit({ remember }),
    });
    return [this.#field("key", t("API key"), "password", hint), kept ? drop : nothing, keep];
  }

  /**
   * @param {"url" | "model" | "key" | "timeout" | "context"} name
   * @param {string} label
   * @param {string} type
   * @param {string} placeholder
   */
  #field(name, label, type, placeholder) {
    return html`<label class="field">
      ${label}
      <input name=${name} type=${type} placeholder=${placeholder} .value=${live(this.form[name])}
        autocomplete="off" autocapitalize="off" spellcheck="false"
        @input=${valued((value) => this.#edit({ [name]: value }))} />
    </label>`;
  }

  #verdict() {
    if (!this.verdict) return nothing;
    if (this.verdict === "testing") return notice("info", t("Testing…"));
    return notice(this.verdict.ok ? "success" : "error", t(this.verdict.message));
  }
}

define("wamp-scribe-setup", ScribeSetup);
