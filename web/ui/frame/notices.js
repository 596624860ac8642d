import { css, html, nothing } from "lit";
import { Remembered } from "../../shim/remembered.js";
import { define, iconButton, notice, property, state } from "../base.js";
import { count, size } from "../format.js";
import { storageState } from "../storage.js";
import { View } from "../view.js";
import { t } from "../words.js";
import { downloadBar, downloaded } from "./loading.js";
import { spaceName } from "./spaces.js";

/** @typedef {{damaged: number, has_own_entries: boolean, persisted: boolean, sync: {needs_person: boolean} | null}} Health */

const REMIND_AFTER_MS = 30 * 86_400_000;

// Not under the store's own prefix, which erasing clears.
const dismissals = new Remembered("localStorage", "wamp-py-ui:");

/**
 * What the person should know about the store as a whole, above every view.
 * @extends {View<Health>}
 */
class Notices extends View {
  /** @type {import("../../shim/host.js").Progress | undefined} */
  @state() accessor model;
  /** The open view. */
  @property() accessor view = "";
  /** Where to go, if the open space has been deleted. @type {import("./spaces.js").Space | undefined} */
  @property() accessor otherSpace;

  static styles = css`
    .notice {
      padding: 2px var(--side);
      border-width: 0 0 1px;
      border-radius: 0;
      font-size: 0.87em;
    }
    .notice > .icon { margin-top: calc(0.18em + 6px); }
    .notice-body { flex-wrap: nowrap; }
    .notice-text { padding: 6px 0; }
    .notice .row { flex: none; gap: 4px; margin-right: -10px; }
    .question .notice-body { flex-wrap: wrap; }
    .question .row { padding: 4px 0; }
    .model p { padding: 6px var(--gutter); font-size: 0.83em; }
    .model progress { height: 2px; border-radius: 0; }
  `;

  reloadsOn = ["sync"];

  connectedCallback() {
    super.connectedCallback();
    this.listen("progress", (progress) => {
      if (progress.phase !== "model") return;
      this.model = progress;
      // A search that went by keywords can now go by meaning.
      if (progress.state === "ready") this.emit("wamp-changed");
    });
  }

  async load() {
    return { ...(await this.request("privacy.health")), ...(await storageState()) };
  }

  /** @param {string} name */
  #backUpOrDismiss(name) {
    const dismiss = () => {
      dismissals.set(`${this.host.store}:${name}`, Date.now());
      this.requestUpdate();
    };
    return html`
      ${this.linkTo("transfer", t("Back up"), "link")}
      ${iconButton("close", t("Dismiss notice"), dismiss)}
    `;
  }

  /** @param {string} name */
  #isDismissed(name) {
    return Date.now() - (dismissals.get(`${this.host.store}:${name}`) ?? 0) < REMIND_AFTER_MS;
  }

  /** @param {Health} health */
  #damage({ damaged }) {
    // Named by the count, so that new damage is reported again.
    const name = `damaged-${damaged}`;
    if (!damaged || this.#isDismissed(name)) return nothing;
    return notice(
      "error",
      t(
        "{records} damaged and could not be read. The rest is intact, and importing a backup brings back what was lost.",
        { records: count(damaged, "stored record is", "stored records are") },
      ),
      this.#backUpOrDismiss(name),
    );
  }

  /** @param {Health} health */
  #sync({ sync }) {
    if (!sync?.needs_person || this.view === "sync") return nothing;
    return notice("warning", t("Sync needs your attention."), this.linkTo("sync", t("Open Sync")));
  }

  /** @param {Health} health */
  #eviction({ has_own_entries, persisted, sync }) {
    if (sync || persisted || this.host.hub || !has_own_entries || this.#isDismissed("eviction"))
      return nothing;
    return notice(
      "warning",
      t("This browser may clear your memory."),
      this.#backUpOrDismiss("eviction"),
    );
  }

  /** Once put off for this tab, the question is found in Privacy. @param {number} bytes */
  #askForModel(bytes) {
    const { host } = this;
    const isPutOff = host.session.get("model put off");
    if (isPutOff && this.view !== "privacy") return nothing;
    const putOff = () => {
      host.session.set("model put off", true);
      this.toast(t("You can download it later, under Privacy"));
      this.requestUpdate();
    };
    return html`<div class="question">${notice(
      "info",
      t("Search by meaning needs a download of {size}. Until then, search goes by keywords.", {
        size: size(bytes),
      }),
      html`<button class="primary" @click=${() => host.allowModel()}>${t("Download")}</button>
        <button class="quiet" ?hidden=${isPutOff} @click=${putOff}>${t("Not now")}</button>`,
    )}</div>`;
  }

  #modelState() {
    const { model } = this;
    if (model?.state === "waiting") return this.#askForModel(model.total - model.loaded);
    if (model?.state === "failed") {
      return notice("warning", `${t("Search goes by keywords for now.")} ${model.message ?? ""}`);
    }
    const amount = model?.state === "loading" && downloaded(model);
    if (!amount) return nothing;
    return html`<div class="model">
      <p class="muted">${t("Loading search by meaning, {amount}", { amount })}</p>
      ${downloadBar(t("Loading the model"), model)}
    </div>`;
  }

  /** @param {import("./spaces.js").Space} other */
  #deletion(other) {
    return html`<div class="question">${notice(
      "warning",
      t(
        "This space was deleted elsewhere, so neither you nor assistants in this tab can store anything. Open another.",
      ),
      html`<button @click=${() => (this.host.space = other.id)}>
        ${t("Open “{space}”", { space: spaceName(other) })}
      </button>`,
    )}</div>`;
  }

  render() {
    const { data, otherSpace } = this;
    if (otherSpace) return this.#deletion(otherSpace);
    return html`${data && this.#damage(data)} ${data && this.#sync(data)} ${data && this.#eviction(data)} ${this.#modelState()}`;
  }
}

define("wamp-notices", Notices);
