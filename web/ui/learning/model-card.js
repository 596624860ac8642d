import { html, nothing } from "lit";
import { define, errorNotice, notice, property, state, WampElement } from "../base.js";
import { count } from "../format.js";
import { endpointParams } from "../scribe/visit-key.js";
import { t } from "../words.js";
import { goesOn, runJob } from "./job.js";

/** Has the scribe's model read the conversations: the question first, then the progress. */
class ModelCard extends WampElement {
  /** @type {import("./job.js").Job | null} */
  @property() accessor job = null;
  /** @type {import("../scribe/setup.js").Endpoint | null} */
  @property() accessor endpoint = null;
  /** The seconds that a rate limit imposes. */
  @state() accessor wait = 0;

  connectedCallback() {
    super.connectedCallback();
    this.listen("learning_wait", ({ space, seconds }) => {
      if (space === this.space) this.wait = seconds;
    });
  }

  /** @param {import("lit").PropertyValues} changed */
  willUpdate(changed) {
    if (!this.job) this.wait = 0;
    if (changed.has("job") && !this.error && goesOn(this.job, this.endpoint)) this.#run();
  }

  #run = () => this.attempt(async () => runJob(this.host, this.space));

  async #offer() {
    const { host, space } = this;
    const estimate = await this.tryRequest("learning.estimate", endpointParams(host));
    if (!estimate) return;
    const { messages, characters, requests, reader, endpoint } = estimate;
    if (!messages) return this.toast(t("There is nothing new to read."));
    const amounts = {
      messages: count(messages, "message", "messages"),
      characters: count(characters, "character", "characters"),
      requests: count(requests, "request", "requests"),
      model: endpoint.model,
      host: endpoint.host,
    };
    const agreed = { ...endpointParams(host), told: endpoint.url, reader, messages };
    this.ask({
      title: t("Send your messages to {host}?", amounts),
      body: html`<p>${t("This sends {messages} of yours ({characters}) to {model}, in {requests}.", amounts)}</p>
        <p>${t("Each request also has up to 30 known facts. The assistant's replies stay here, and passwords, keys and card numbers are masked where they can be told.")}</p>`,
      confirm: t("Send"),
      run: () => host.request("learning.begin", agreed, { space }),
    });
  }

  /** @param {import("./job.js").Job} job */
  #progress({ done, total, problem }) {
    const cancel = html`<button @click=${() => this.change("learning.cancel")}>${t("Cancel")}</button>`;
    const reason = problem || this.error?.message;
    if (reason || !goesOn(this.job, this.endpoint)) {
      const resume = html`<button @click=${this.#run}>${t("Resume")}</button>`;
      const paused = t("Paused after {done} of {total} messages.", { done, total });
      return notice("warning", html`${paused} ${reason}`, [resume, cancel]);
    }
    const status = this.wait
      ? t("The endpoint is busy. Trying again in {seconds} s.", { seconds: Math.ceil(this.wait) })
      : t("The model has read {done} of {total} messages.", { done, total });
    return html`<div class="row"><p class="spacer" role="status">${status}</p>${cancel}</div>
      <progress max=${total} value=${done} aria-label=${t("Messages read")}></progress>`;
  }

  render() {
    if (this.job) return html`<div class="stack">${this.#progress(this.job)}</div>`;
    if (!this.endpoint) {
      const hint = t("A model finds more than the rules, in any language. Set one up in Chat.");
      return this.offers("scribe") ? html`<p class="muted small">${hint}</p>` : nothing;
    }
    return html`<div class="stack">
      <div class="row"><button @click=${this.#offer}>${t("Let the model read…")}</button></div>
      ${errorNotice(this.error)}
    </div>`;
  }
}

define("wamp-learning-model", ModelCard);
