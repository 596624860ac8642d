// Pairing with `wamp-py hub` on this computer. web/hub/pair.js is the other end.

import { css, html, nothing } from "lit";
import { define, errorNotice, notice, state, submitted } from "../base.js";
import { View } from "../view.js";
import { t } from "../words.js";
import { offerLink } from "./offer.js";

const DEFAULT_PORT = 9267;
const ASK_MS = 250;

/** @typedef {{linked: boolean, is_pairing?: boolean, is_refused?: boolean, last?: {error?: object, question?: object}}} Status */

/** @extends {View<Status>} */
class SyncHub extends View {
  @state() accessor waiting = false;

  static styles = css`.row { align-items: end; } input { width: 7em; }`;

  #attempt = new AbortController();

  connectedCallback() {
    super.connectedCallback();
    this.listen("sync", this.reload);
  }

  disconnectedCallback() {
    super.disconnectedCallback();
    this.#attempt.abort();
  }

  load() {
    return this.request("sync.show");
  }

  /** The hub's window learns who asks from the browser, and answers only that origin. @param {string} port */
  #pair(port) {
    const hub = new URL(`http://127.0.0.1:${port}`).origin;
    this.#attempt.abort();
    const popup = window.open(`${hub}/?pair`, "_blank", "popup,width=520,height=620");
    this.error = popup
      ? null
      : new Error(t("The hub's window was blocked. Allow pop-ups here and try again."));
    if (!popup) return;

    const attempt = new AbortController();
    this.#attempt = attempt;
    this.waiting = true;
    const asking = setInterval(() => {
      if (popup.closed) attempt.abort();
      else popup.postMessage("wamp-py:pair", hub);
    }, ASK_MS);
    attempt.signal.onabort = () => {
      clearInterval(asking);
      popup.close();
      this.waiting = false;
    };
    /** @param {MessageEvent} message */
    const hear = ({ source, origin, data }) => {
      if (source !== popup || origin !== hub || typeof data?.link !== "string") return;
      attempt.abort();
      offerLink(this, data.link);
    };
    addEventListener("message", hear, { signal: attempt.signal });
  }

  #form() {
    return html`<form class="card stack" aria-labelledby="hub" @submit=${submitted(({ port }) => this.#pair(port))}>
      <h3 id="hub">${t("Share with the assistants on this computer")}</h3>
      <p class="muted small">${t("Run wamp-py hub, then pair with it. Claude Desktop, Cursor and other MCP clients then share this memory.")}</p>
      <div class="row">
        <label class="field">
          ${t("The hub's port")}
          <input name="port" type="number" min="1" max="65535" value=${DEFAULT_PORT} required />
        </label>
        <button>${t("Pair with the hub")}</button>
      </div>
      ${this.waiting ? html`<p class="small" role="status">${t("Answer in the window that opened. If it shows an error, the hub is not running on that port.")}</p>` : nothing}
      ${errorNotice(this.error)}
    </form>`;
  }

  render() {
    if (!this.data) return nothing;
    const { linked, is_pairing, is_refused, last } = this.data;
    if (!linked || (is_pairing && is_refused)) return this.#form();
    if (!is_pairing) {
      return html`<section class="card stack" aria-labelledby="hub">
        <h3 id="hub">${t("Share with the assistants on this computer")}</h3>
        <p class="muted small">${t("A browser has one link, so it cannot also pair with the hub. Give the hub this link instead: run wamp-py sync join, and paste the link from “Add a device”.")}</p>
      </section>`;
    }
    if (!last?.error || last.question) return nothing;
    return notice(
      "info",
      t(
        "This memory syncs with the hub on this computer. Changes wait until wamp-py hub is running.",
      ),
    );
  }
}

define("wamp-sync-hub", SyncHub);
