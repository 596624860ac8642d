import { css, html, nothing } from "lit";
import { choice, define, errorNotice, submitted, toggled } from "../base.js";
import { count, when } from "../format.js";
import { View } from "../view.js";
import { t } from "../words.js";

/**
 * @typedef {object} Grant
 * @property {string} origin
 * @property {string} app the name it gave itself
 * @property {boolean} read
 * @property {boolean} write
 * @property {string[] | null} spaces what it may see, where that is not simply the open space
 * @property {"read" | "write" | null} tools what agents' tools may do on its pages
 * @property {number} decided
 * @property {number} reads
 */
/** @typedef {{grants: Grant[]}} Granted */

/** @param {Grant} grant */
function access({ read, write }) {
  if (read && write) return t("Can read and write");
  return read ? t("Can read") : write ? t("Can write") : t("Denied");
}

/**
 * The sites and apps that the person has answered.
 * @extends {View<Granted>}
 */
class Grants extends View {
  static styles = css`
    li { --gap: 8px; }
    form.row { align-items: end; margin-top: 16px; }
    fieldset .row { gap: 4px 16px; }
  `;

  connectedCallback() {
    super.connectedCallback();
    this.listen("mirror", ({ key }) => key === "grants" && this.reload());
  }

  get mayBeStale() {
    return true;
  }

  load() {
    return this.request("grants.list");
  }

  /** @param {string} origin @param {string[]} allowed */
  #spaceChoices(origin, allowed) {
    /** @param {string} id */
    const toggle = (id) => {
      const spaces = toggled(allowed, id);
      const grants = this.data?.grants.map((each) =>
        each.origin === origin ? { ...each, spaces } : each,
      );
      this.choose({ grants }, "grants.choose_spaces", { origin, spaces });
    };
    return html`<fieldset class="small">
      <legend class="muted">${t("Spaces it can see")}</legend>
      <div class="row">
        ${this.spaces.map(({ id, name }) => choice(name, { checked: allowed.includes(id), set: () => toggle(id) }))}
      </div>
    </fieldset>`;
  }

  /** @param {Grant} grant */
  #row(grant) {
    const { origin, app, read, write, spaces, decided, reads, tools } = grant;
    const allowed = read || write;
    /** @param {string} label @param {string} done @param {string} [capability] */
    const revoke = (label, done, capability) =>
      html`<button
        class=${capability ? "quiet" : ""}
        @click=${() => this.change("grants.revoke", { origin, capability }, done)}
      >${label}</button>`;
    return html`<li class="stack">
      <div class="row">
        <div class="grow">
          <p><strong>${origin}</strong> <bdi class="muted">${app}</bdi></p>
          <p class="meta">
            <span>${access(grant)}</span> ${when(decided)}
            ${reads ? html`<span>${count(reads, "read", "reads")}</span>` : nothing}
          </p>
        </div>
        ${read && write ? revoke(t("Stop writing"), t("It can now only read"), "write") : nothing}
        ${allowed ? revoke(t("Revoke"), t("Access revoked")) : revoke(t("Let it ask again"), t("It may ask again"))}
      </div>
      ${tools ? this.#tools(origin) : nothing}
      ${spaces && allowed ? this.#spaceChoices(origin, spaces) : nothing}
    </li>`;
  }

  /** @param {string} origin */
  #tools(origin) {
    const withdraw = () => this.change("grants.withdraw_tools", { origin }, t("The tools are off"));
    return html`<div class="row">
      <p class="grow small">${t("Assistants, and the site's scripts, have the memory tools there.")}</p>
      <button class="quiet" @click=${withdraw}>${t("Turn the tools off")}</button>
    </div>`;
  }

  #picker() {
    const { pickSite } = this.host;
    if (!pickSite) return nothing;
    return html`<form class="row" @submit=${submitted(({ site }) => this.attempt(() => pickSite(site)))}>
      <label class="field grow">
        ${t("Give assistants your memory on a site")}
        <input name="site" inputmode="url" placeholder="https://example.com" required />
      </label>
      <button>${t("Choose…")}</button>
    </form>`;
  }

  render() {
    const rows = this.data?.grants.map((grant) => this.#row(grant));
    const none = html`<p class="muted small">${t("No site or app has your permission now.")}</p>`;
    return html`${errorNotice(this.error)} ${rows?.length ? html`<ul class="rows">${rows}</ul>` : rows && none}
      ${this.#picker()}`;
  }
}

define("wamp-grants", Grants);
