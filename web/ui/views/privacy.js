import { css, html, nothing } from "lit";
import { choice, define, icon, notice, state } from "../base.js";
import { count, size } from "../format.js";
import { askToPersist, inExtension, storageState } from "../storage.js";
import { erasing, leaving } from "../sync/dialogs.js";
import { heading, titled, View } from "../view.js";
import { t } from "../words.js";
import { activityRow } from "./activity.js";
import "./grants.js";
import { keptTurns } from "./kept-turns.js";

/**
 * @typedef {object} Privacy
 * @property {string} agents what agents may do
 * @property {import("./activity.js").Activity[]} activity newest first
 * @property {import("./kept-turns.js").KeptTurns} turns
 * @property {number} damaged records that cannot be read
 * @property {boolean} is_linked
 * @property {{host: string, joined_by: string, is_pairing: boolean} | null} sync
 * @property {Awaited<ReturnType<typeof storageState>>} storage
 */

const accessLevels = () => [
  ["write", t("Read and write"), t("Assistants can recall, add, change and forget.")],
  ["read", t("Read only"), t("Assistants can recall, but change nothing.")],
  ["none", t("Nothing"), t("Assistants are refused. You still see everything here.")],
];
const ACTIVITY_SHOWN = 6;

/**
 * Who may use the memory, who did, and how safely it is kept.
 * @extends {View<Privacy>}
 */
class PrivacyView extends View {
  @state() accessor allActivity = false;

  static styles = css`
    .column { gap: 12px; }
    .heading { margin-bottom: 8px; }
    .activity > li {
      display: grid;
      grid-template-columns: minmax(0, 2fr) minmax(0, 3fr) auto;
      align-items: baseline;
      gap: 12px;
      padding: 8px 0;
    }
    .activity time { display: block; min-width: 4.5em; color: var(--muted); text-align: end; }
    .turns { align-items: end; }
    .kept { color: var(--accent); }
    .at-risk, .refused { color: var(--warning); }
    .link { align-self: start; }
  `;

  get mayBeStale() {
    return true;
  }

  async load() {
    return { ...(await this.request("privacy.show")), storage: await storageState() };
  }

  async #persist() {
    const text = (await askToPersist())
      ? t("The browser will keep your memory")
      : t("The browser declined. Bookmarking or installing this site can change its mind.");
    this.toast(text);
    this.emit("wamp-changed");
  }

  async #erase() {
    // The button is there before the view has loaded, as the way out of a store that does not open.
    const now = this.data ?? (await this.request("privacy.show").catch(() => {}));
    if (!this.getClientRects().length) return; // The person has gone to another view meanwhile.
    if (now?.is_linked) return this.ask(erasing(this, now.sync));
    this.ask({
      title: t("Erase everything?"),
      body: t(
        "Every space, entry, chat, permission and key kept here is erased from this browser. Your choice of what assistants may do stays. This cannot be undone, so export a backup first if you may want any of it.",
      ),
      confirm: t("Erase everything"),
      danger: true,
      run: () => this.request("store.erase", { keep_switch: true }),
    });
  }

  /** The site may have left the Sync view out, so the way to leave is here too. @param {Privacy} privacy */
  #sync({ sync }) {
    if (!sync) return nothing;
    const text = sync.joined_by
      ? t(
          "This site's code joined this memory to sync, through {host}. Whoever holds that link can read, change and erase it.",
          { host: sync.host },
        )
      : t("This memory is synced with your other devices, encrypted, through {host}.", {
          host: sync.host,
        });
    return notice(
      sync.joined_by ? "warning" : "info",
      text,
      this.offers("sync")
        ? this.linkTo("sync", t("Open Sync"))
        : html`<button @click=${() => this.ask(leaving(this))}>${t("Leave sync")}</button>`,
    );
  }

  /** @param {Privacy} privacy */
  #agents({ agents: current }) {
    const levels = accessLevels().map(([agents, label, hint]) => {
      const set = () => this.choose({ agents }, "privacy.allow_agents", { agents });
      return choice(label, {
        type: "radio",
        name: "agents",
        hint,
        checked: agents === current,
        set,
      });
    });
    return html`<div class="card stack" role="radiogroup" aria-labelledby="agents">
      <h3 id="agents">${t("What assistants may do")}</h3>
      ${levels}
      ${this.#limits()}
    </div>`;
  }

  /** The extension's store is out of a site's reach. A site's own store never is. */
  #limits() {
    if (inExtension || this.host.hub) return nothing;
    return html`<p class="muted small">
      ${t("This switch cannot stop this site's own code. It can still export, import, change and erase your memory. What it asks for is listed below, but it could also open the browser's storage unseen.")}
    </p>`;
  }

  /** @param {Privacy} privacy */
  #activity({ activity }) {
    const shown = this.allActivity ? activity : activity.slice(0, ACTIVITY_SHOWN);
    const more = html`<button class="link small" @click=${() => (this.allActivity = true)}>${t("Show all {number}", { number: activity.length })}</button>`;
    const list = shown.length
      ? html`<ul class="rows activity small">${shown.map(activityRow)}</ul>`
      : html`<p class="muted small">${t("Nothing has been read or written yet.")}</p>`;
    return titled(t("Recent reads and writes"), [list, shown.length < activity.length ? more : ""]);
  }

  /** @param {Privacy} privacy */
  #storage({ storage: { usage, quota, persisted }, damaged }) {
    if (this.host.hub) return damaged ? this.#damage(damaged) : nothing;
    const meter =
      usage !== undefined && quota
        ? html`<p class="small">${t("{size} used", { size: size(usage) })} <span class="muted">${t("of {size} allowed to this site, counting the engine and the model", { size: size(quota) })}</span></p>
            <progress aria-label=${t("Storage used")} value=${Math.max(0.004, usage / quota)}></progress>`
        : html`<p class="muted small">${t("This browser does not say how much is used.")}</p>`;
    const kept = html`<p class="small">
      <span class="kept">${icon("check")}</span> <strong>${t("Persistent storage granted.")}</strong>
      <span class="muted">${t("The browser keeps your memory until you clear it.")}</span>
    </p>`;
    const atRisk = html`<p class="small">
        <span class="at-risk">${icon("warning")}</span>
        <strong>${t("Persistent storage not granted.")}</strong>
        <span class="muted">${t("The browser may clear your memory when space runs low, when a private window closes, or in Safari after seven days without a visit.")}</span>
      </p>
      <div class="row">
        <button @click=${this.#persist}>${t("Ask the browser to keep it")}</button>
        ${this.linkTo("transfer", t("Back up"))}
      </div>`;
    const damage = damaged ? this.#damage(damaged) : nothing;
    return titled(t("Storage"), [meter, persisted ? kept : atRisk, damage]);
  }

  /** @param {number} damaged */
  #damage(damaged) {
    const records = count(damaged, "damaged record", "damaged records");
    const remove = () =>
      this.ask({
        title: t("Remove {records}?", { records }),
        body: t("Whatever is left of their text is erased. Nothing that can be read is touched."),
        confirm: t("Remove"),
        danger: true,
        run: () => this.request("store.discard_damaged"),
      });
    return notice(
      "warning",
      t("{records} cannot be read.", { records }),
      html`<button @click=${remove}>${t("Remove damaged records")}</button>`,
    );
  }

  render() {
    const { data, host, space, spaces, revision } = this;
    return html`<div class="column">
      ${heading(
        t("Privacy"),
        t(
          "Your memory stays in this browser. Only sync, the chat's model or remote recall, if one is set up, is sent anything.",
        ),
      )}
      ${this.failure()} ${data && this.#sync(data)} ${data && this.#agents(data)}
      <slot name="sites"></slot> ${data && keptTurns(this, data.turns)}
      <section class="card stack" aria-labelledby="grants" ?hidden=${Boolean(host.hub)}>
        <h3 id="grants">${t("Sites and apps with access")}</h3>
        <wamp-grants .host=${host} .space=${space} .spaces=${spaces} .revision=${revision}></wamp-grants>
        <p class="muted small" ?hidden=${inExtension}>
          ${t("Revoking stops only the apps that asked for permission. Assistants, and this site's own calls, follow the switch above instead.")}
        </p>
      </section>
      ${data && this.#activity(data)} ${data && this.#storage(data)}
      <slot></slot>
      <section class="card row" aria-labelledby="erase">
        <div class="grow">
          <h3 id="erase">${t("Start again")}</h3>
          <p class="muted small">${t("Remove all that is kept here from this browser.")}</p>
        </div>
        <button class="danger" @click=${this.#erase}>${t("Erase everything")}</button>
      </section>
    </div>`;
  }
}

define("wamp-privacy-view", PrivacyView);
