import { html, nothing } from "lit";
import { choice, define, errorNotice, notice, state, WampElement } from "../base.js";
import { titled } from "../view.js";
import { filled, t } from "../words.js";
import { signIn } from "./sign-in.js";

/** @typedef {{host: string, connected: boolean, enabled: boolean, trouble: string | null}} Status */

/** What the person is told at each stage of signing in. */
const stages = () => ({
  open: t("Sign in to MemCode in the window that opened."),
  gone: t("Not connected. If MemCode's window is still open, you can finish there."),
  answered: t("Connecting…"),
});

/** The MemCode settings: connecting, and apart from that, the switch for recall. */
class Remote extends WampElement {
  /** @type {Status | null} */
  @state() accessor status = null;
  /** @type {import("./sign-in.js").Stage | null} */
  @state() accessor stage = null;
  @state() accessor approving = false;
  /** After a disconnect, whether MemCode confirmed it. @type {boolean | null} */
  @state() accessor revoked = null;

  /** @type {AbortController | undefined} */
  #signingIn;

  connectedCallback() {
    super.connectedCallback();
    this.listen("remote", (status) => {
      this.status = status;
    });
    this.listen("reset", () => {
      this.#signingIn?.abort();
      this.#refresh();
    });
    this.listen("resumed", () => {
      this.approving = false;
      this.revoked = null;
      this.#refresh();
    });
    this.#refresh();
  }

  #refresh() {
    return this.attempt(async () => {
      this.status = await this.request("remote.status");
    });
  }

  async #connect() {
    this.#signingIn?.abort();
    const attempt = new AbortController();
    this.#signingIn = attempt;
    this.stage = "open";
    this.revoked = this.error = null;
    try {
      await signIn(this.host, attempt, (stage) => {
        this.stage = stage;
      });
    } catch (error) {
      if (!attempt.signal.aborted) this.error = /** @type {Error} */ (error);
    }
    attempt.abort();
    if (this.#signingIn !== attempt) return;
    this.stage = null;
    this.focusOn("input, button");
  }

  /** @param {boolean} on */
  #switched(on) {
    this.approving = on;
    if (!on) this.tryRequest("remote.disable");
  }

  /** @param {boolean} approved */
  async #answer(approved) {
    const params = { approved_host: this.status?.host };
    if (approved) await this.tryRequest("remote.enable", params);
    this.approving = false;
    this.focusOn("input, button");
  }

  async #disconnect() {
    this.approving = false;
    const outcome = await this.tryRequest("remote.disconnect");
    this.revoked = outcome?.revoked ?? null;
    this.focusOn("input, button");
  }

  render() {
    return titled(
      t("MemCode recall"),
      html`<p class="muted small">
        ${t("Optional and read-only: assistants can also search your MemCode account. Only their query is sent, and what comes back is not stored here.")}
      </p>
      ${this.status?.connected ? this.#connected(this.status) : this.#disconnected()}
      ${this.error ? errorNotice(this.error) : this.#trouble()}`,
    );
  }

  #disconnected() {
    const waiting = this.stage === "open";
    return html`<div class="row">
        <button type="button" ?disabled=${!this.status || this.stage === "answered"}
          @click=${() => (waiting ? this.#signingIn?.abort() : this.#connect())}>
          ${waiting ? t("Cancel") : t("Connect MemCode")}
        </button>
        <span class="muted small" role="status">${this.stage && stages()[this.stage]}</span>
      </div>
      ${this.#revocation()}`;
  }

  #trouble() {
    if (!this.status?.trouble || this.stage) return nothing;
    const lead = this.status.connected ? t("The last search failed.") : t("Disconnected.");
    return notice("warning", `${lead} ${this.status.trouble}`);
  }

  #revocation() {
    if (this.revoked === null) return nothing;
    if (this.revoked) return notice("success", t("Disconnected. Your memories in MemCode remain."));
    return notice(
      "warning",
      t(
        "Disconnected, but MemCode did not confirm that access was revoked. Revoke wamp-py in your MemCode account.",
      ),
    );
  }

  /** @param {Status} status */
  #connected({ host, enabled }) {
    const hint = enabled
      ? t("Assistants may search {host}.", { host })
      : t("Connected. Assistants cannot search it yet.");
    const checked = enabled || this.approving;
    return html`${choice(t("Enable MemCode recall"), { type: "switch", hint, checked, set: (on) => this.#switched(on) })}
      ${this.approving && !enabled ? this.#approval(host) : nothing}
      <div class="row"><button type="button" @click=${this.#disconnect}>${t("Disconnect")}</button></div>`;
  }

  /** @param {string} host */
  #approval(host) {
    return notice(
      "info",
      filled(
        t(
          "Allow assistants to contact {host}? Their queries go there, and the results reach the model that they run on.",
        ),
        { host: html`<strong>${host}</strong>` },
      ),
      html`<button type="button" class="primary" @click=${() => this.#answer(true)}>${t("Allow")}</button>
        <button type="button" @click=${() => this.#answer(false)}>${t("Not now")}</button>`,
    );
  }
}

define("wamp-remote", Remote);
