import { html, nothing } from "lit";
import { define, errorNotice } from "../ui/base.js";
import { when } from "../ui/format.js";
import { View } from "../ui/view.js";

/**
 * @typedef {object} Pairing
 * @property {string} id
 * @property {string} name its link's
 * @property {string} origin
 * @property {number} at
 * @property {boolean} linked
 * @property {{name: string, here: boolean}[]} [devices]
 * @property {{error: Error | null, question: object | null} | null} [last]
 */
/** @typedef {{pairings: Pairing[]}} Paired */

/**
 * In Sync: the browsers that are paired with this hub.
 * @extends {View<Paired>}
 */
class Pairings extends View {
  connectedCallback() {
    super.connectedCallback();
    this.listen("sync", this.reload);
  }

  load() {
    return this.request("hub.pairings");
  }

  /** @param {Pairing} pairing */
  #revoke({ id }) {
    this.ask({
      title: "Revoke this pairing?",
      body: "That browser can no longer read or change this memory. It keeps the entries that it already has.",
      confirm: "Revoke",
      danger: true,
      run: () => this.request("hub.unpair", { id }).then(this.reload),
    });
  }

  /** @param {Pairing} pairing */
  #trouble({ name, last }) {
    if (!last?.question) return errorNotice(last?.error ?? null);
    return html`<wamp-sync-question
      .host=${this.host} .space=${this.space} .name=${name} .question=${last.question}
    ></wamp-sync-question>`;
  }

  /** @param {Pairing} pairing */
  #row(pairing) {
    const { origin, at, linked, devices = [] } = pairing;
    const names = devices.filter(({ here }) => !here).map(({ name }) => name);
    const standing = linked ? names.join(", ") || "Waiting for the browser" : "Ended";
    return html`<li class="stack">
      <div class="row">
        <div class="grow">
          <p><strong title=${origin}>${origin.startsWith("http") ? origin : "Browser extension"}</strong></p>
          <p class="meta"><bdi>${standing}</bdi> <span>Paired: ${when(at)}</span></p>
        </div>
        <button @click=${() => this.#revoke(pairing)}>Revoke</button>
      </div>
      ${this.#trouble(pairing)}
    </li>`;
  }

  render() {
    const rows = this.data?.pairings.map((pairing) => this.#row(pairing)) ?? [];
    return html`<section class="card stack" aria-labelledby="paired">
      <h3 id="paired">Paired browsers</h3>
      <p class="muted small">
        To add one, open Sync in the extension or on a codex page, and press “Pair with the hub”. This
        hub's port is ${location.port}.
      </p>
      ${errorNotice(this.error, this.reload)}
      ${rows.length ? html`<ul class="rows">${rows}</ul>` : nothing}
    </section>`;
  }
}

define("wamp-hub-pairings", Pairings);
