import { css, html, nothing } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { define, errorNotice, notice, state } from "../base.js";
import { count, when } from "../format.js";
import { heading, View } from "../view.js";
import { filled, t } from "../words.js";
import { changingPassword, leaving, removing, renaming, shuttingOut } from "./dialogs.js";
import { pasteForm } from "./join.js";
import { offeredLink, offers } from "./offer.js";
import "./question.js";
import "./setup.js";
import "./share.js";

/**
 * @typedef {object} Round
 * @property {number} at
 * @property {number} succeeded_at
 * @property {number} sent
 * @property {number} received
 * @property {import("../base.js").Failure | null} error
 * @property {string[]} skipped
 * @property {import("./question.js").Question | null} question
 * @property {boolean} is_retired
 */

/**
 * @typedef {object} Status Only the first three are there, unless it is linked.
 * @property {boolean} linked
 * @property {import("./setup.js").Kind[]} [kinds] of target, to choose from
 * @property {boolean} [has_erased_all] which ended its link
 * @property {boolean} is_pairing with the hub, which holds the key
 * @property {boolean} is_refused by the storage, or retired
 * @property {string} target
 * @property {string} host
 * @property {boolean} has_password
 * @property {string} new_user the label of the user's name, if a new password comes with one
 * @property {boolean} paused
 * @property {boolean} erasing an erasure on all devices has yet to be sent
 * @property {boolean} running
 * @property {number} waiting
 * @property {{id: string, name: string, here: boolean, at: number}[]} devices
 * @property {Round | null} last
 */

/** @extends {View<Status>} */
class SyncView extends View {
  /** Whether the link is shown. */
  @state() accessor sharing = false;
  @state() accessor isRekeyed = false;

  static styles = css`
    .column { gap: 12px; }
    .heading { margin-bottom: 8px; }
    dl { display: grid; grid-template-columns: auto minmax(0, 1fr); gap: 4px 16px; margin: 0; }
    dt { color: var(--muted); }
  `;

  #offered = () => this.requestUpdate();

  constructor() {
    super();
    this.addEventListener("wamp-sync-started", () => {
      this.sharing = true;
      this.reload();
    });
  }

  connectedCallback() {
    super.connectedCallback();
    this.listen("sync", this.reload);
    offers.addEventListener("change", this.#offered);
  }

  disconnectedCallback() {
    super.disconnectedCallback();
    offers.removeEventListener("change", this.#offered);
  }

  get mayBeStale() {
    return Boolean(this.data?.linked);
  }

  load() {
    return this.request("sync.show");
  }

  /** @param {Status} status */
  #headline({ paused, erasing, waiting, last }) {
    if (erasing) return t("Waiting to erase the other devices");
    if (last?.is_retired) return t("This link has been retired");
    if (last?.question) return t("Waiting for you");
    if (paused) return t("Paused");
    if (last?.error) return t("Not in sync");
    return waiting || !last ? t("Syncing") : t("In sync");
  }

  /** @param {Round} last */
  #trouble({ question, error, skipped }) {
    const files = html`<details class="small">
      <summary>${t("{files} skipped or replaced", { files: count(skipped.length, "file", "files") })}</summary>
      ${skipped.map((line) => html`<p class="muted">${line}</p>`)}
    </details>`;
    return html`${
      question
        ? html`<wamp-sync-question .host=${this.host} .space=${this.space} .question=${question}></wamp-sync-question>`
        : errorNotice(error)
    }
    ${skipped.length ? files : nothing}`;
  }

  /** @param {Status} status */
  #state(status) {
    const { host, paused, erasing, waiting, last } = status;
    const pause = () => this.change("sync.pause", { paused: !paused });
    const round =
      last &&
      filled(t("{time}: sent {sent}, received {received}"), {
        time: when(last.at),
        sent: last.sent.toLocaleString(),
        received: last.received.toLocaleString(),
      });
    const isWorking = this.busy || (status.running && (waiting > 0 || !last));
    return html`<section class="card stack" aria-labelledby="state">
      <h3 id="state" aria-live="polite">${this.#headline(status)}</h3>
      <dl class="small">
        <dt>${t("Storage")}</dt><dd>${host}</dd>
        <dt>${t("Last round")}</dt><dd>${round ?? t("None yet")}</dd>
        ${last?.error && last.succeeded_at ? html`<dt>${t("Last in sync")}</dt><dd>${when(last.succeeded_at)}</dd>` : nothing}
        <dt>${t("Waiting to be sent")}</dt><dd>${waiting ? count(waiting, "change", "changes") : t("Nothing")}</dd>
      </dl>
      ${erasing ? notice("warning", t("This device is erased. It keeps the key until it has told the others; leaving now would leave them as they are.")) : nothing}
      ${last && this.#trouble(last)}
      ${isWorking ? html`<progress aria-label=${t("Syncing")}></progress>` : nothing}
      <div class="row" ?hidden=${last?.is_retired}>
        <button ?hidden=${paused} @click=${() => this.whileBusy(() => this.change("sync.round"))}>${t("Sync now")}</button>
        <button ?hidden=${erasing} @click=${pause}>${paused ? t("Resume") : t("Pause")}</button>
      </div>
    </section>`;
  }

  /** @param {Status} status */
  #devices({ devices, new_user, has_password, is_pairing }) {
    const shutOut = () => {
      this.sharing = false;
      this.ask(
        shuttingOut(this, new_user, has_password, () => {
          this.sharing = this.isRekeyed = true;
        }),
      );
    };
    const rows = devices.map(
      ({ id, name, here, at }) => html`<li class="row">
        <div class="spacer">
          <p><strong><bdi>${name}</bdi></strong></p>
          <p class="meta">${here ? t("This device") : html`<span>${filled(t("Last change: {time}"), { time: when(at) })}</span>`}</p>
        </div>
        ${here ? html`<button class="quiet" @click=${() => this.ask(renaming(this, name))}>${t("Rename")}</button>` : nothing}
        ${here || is_pairing ? nothing : html`<button class="quiet" aria-description=${name} @click=${() => this.ask(removing(this, { id, name }))}>${t("Remove")}</button>`}
      </li>`,
    );
    return html`<section class="card stack" aria-labelledby="devices">
      <h3 id="devices">${t("Devices")}</h3>
      <ul class="rows">${rows}</ul>
      ${is_pairing ? html`<p class="muted small">${t("To add a device or to shut one out, open Sync on the hub's page.")}</p>` : nothing}
      ${this.isRekeyed ? notice("warning", t("The old link and its recovery code no longer work. Save the new code, and give the new link to your other devices.")) : nothing}
      <div class="row" ?hidden=${is_pairing}>
        <button class=${this.sharing ? "" : "primary"} @click=${() => (this.sharing = !this.sharing)}>
          ${this.sharing ? t("Hide the link") : t("Add a device")}
        </button>
        <button @click=${shutOut}>${t("Shut out a lost device")}</button>
      </div>
      ${this.sharing ? html`<wamp-sync-share .host=${this.host} .space=${this.space} .revision=${this.revision}></wamp-sync-share>` : nothing}
    </section>`;
  }

  /** @param {Status} status */
  #linked(status) {
    const isRetired = status.last?.is_retired;
    // After the storage password has changed, this device cannot see that its link was retired.
    const isRefused = status.is_refused && status.has_password;
    return html`${this.#state(status)}
      ${(isRetired || isRefused) && !status.is_pairing ? pasteForm(t("Join with the new link")) : nothing}
      ${isRetired || status.erasing ? nothing : this.#devices(status)}
      <section class="card row" aria-labelledby="leave">
        <div class="grow">
          <h3 id="leave">${t("This device's link")}</h3>
          <p class="muted small">${t("Chats, permissions, keys and settings are never synced.")}</p>
        </div>
        <button ?hidden=${!status.has_password || isRetired || status.is_pairing} @click=${() => this.ask(changingPassword(this, status.new_user))}>${t("Update password")}</button>
        <button class="danger" @click=${() => this.ask(leaving(this))}>${t("Leave sync")}</button>
      </section>`;
  }

  /** @param {Status} status */
  #body(status) {
    const { host, space, revision } = this;
    const link = offeredLink();
    if (link) {
      return keyed(
        link,
        html`<wamp-sync-join .host=${host} .space=${space} .revision=${revision} .link=${link}></wamp-sync-join>`,
      );
    }
    if (status.linked) return html`${this.#linked(status)}<slot></slot>`;
    return html`${status.has_erased_all ? notice("info", t("This device left sync when it erased everything on all devices. The others still sync with each other, and their link lets it join again.")) : nothing}
      ${pasteForm(t("Already syncing on another device?"))}
      <wamp-sync-setup .host=${host} .space=${space} .kinds=${status.kinds}></wamp-sync-setup>
      <slot></slot>`;
  }

  render() {
    return html`<div class="column">
      ${heading(t("Sync"), t("One memory on all your devices, through storage that you already have. It is encrypted before it leaves this one."))}
      ${this.failure()} ${this.data && this.#body(this.data)}
    </div>`;
  }
}

define("wamp-sync-view", SyncView);
