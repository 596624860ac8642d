import { css, html, nothing } from "lit";
import { define, submitted } from "../ui/base.js";
import { count } from "../ui/format.js";
import { View } from "../ui/view.js";
import { stateOf } from "./decisions.js";
import { originOf } from "./picking.js";
import { keepingNotice, switches } from "./switches.js";

/**
 * @typedef {import("./decisions.js").Feature} Feature
 * @typedef {{origin: string, on: Feature[], messages: number, pages: number}} Site
 * @typedef {{sites: Site[], bookmarks: number, paused: boolean, refusesTurns: boolean}} Sites
 */

/** @type {chrome.permissions.Permissions} */
const BOOKMARKS = { permissions: ["bookmarks"] };

const bookmarks = (/** @type {number} */ number) => count(number, "bookmark", "bookmarks");

/** @param {Site} site */
const keptOf = ({ messages, pages }) =>
  [messages && count(messages, "message", "messages"), pages && count(pages, "page", "pages")]
    .filter(Boolean)
    .join(" and ");

/**
 * In Privacy: the sites that the person has picked, what is kept from each, and the bookmarks.
 * @extends {View<Sites>}
 */
class SitesCard extends View {
  static styles = css`
    li { --gap: 8px; }
    form.row { align-items: end; }
    fieldset.row { gap: 4px 16px; }
    .choice .hint { display: none; }
  `;

  reloadsOn = ["changed"];

  connectedCallback() {
    super.connectedCallback();
    chrome.storage.local.onChanged.addListener(this.reload);
    this.onRemoval(() => chrome.storage.local.onChanged.removeListener(this.reload));
  }

  async load() {
    return { ...(await this.request("sites.show")), ...(await stateOf("")) };
  }

  /** @param {Site} site @param {Feature} feature @param {boolean} isOn */
  #switch(site, feature, isOn) {
    const on = isOn ? [...site.on, feature] : site.on.filter((each) => each !== feature);
    const sites = this.data?.sites.map((each) => (each === site ? { ...site, on } : each));
    this.choose({ sites }, "sites.pick", { origin: site.origin, [feature]: isOn });
  }

  /** @param {Record<string, string>} values @param {HTMLFormElement} form */
  async #add({ site }, form) {
    const origin = await this.attempt(async () => originOf(site));
    if (origin && (await this.change("sites.pick", { origin, picker: true }))) form.reset();
  }

  /** @param {Site} site */
  #erase(site) {
    this.ask({
      title: `Erase ${keptOf(site)} from ${new URL(site.origin).host}?`,
      body: "Pinned ones go too, here and on the devices that you sync with. The facts that you kept stay, and Review asks about them.",
      confirm: "Erase",
      danger: true,
      run: () => this.request("sites.erase", { origin: site.origin }),
    });
  }

  /** The permission is given back at once, since nothing else needs it. */
  async #importBookmarks() {
    const tree = await this.attempt(async () => {
      if (!(await chrome.permissions.request(BOOKMARKS))) return undefined;
      return chrome.bookmarks.getTree().finally(() => chrome.permissions.remove(BOOKMARKS));
    });
    if (!tree) return;
    await this.change("sites.import_bookmarks", { tree }, ({ added }) =>
      added ? `Added ${bookmarks(added)} to Browsing` : "There are no new bookmarks",
    );
  }

  /** @param {number} number */
  #eraseBookmarks(number) {
    this.ask({
      title: `Erase ${bookmarks(number)} from your memory?`,
      body: "The browser keeps its own.",
      confirm: "Erase",
      danger: true,
      run: () => this.request("sites.erase_bookmarks"),
    });
  }

  /** @param {Site} site */
  #row(site) {
    const [{ origin }, kept] = [site, keptOf(site)];
    const erase = html`<button class="danger" aria-label="Erase what is kept from ${origin}" @click=${() => this.#erase(site)}>Erase</button>`;
    return html`<li class="stack">
      <div class="row">
        <div class="grow">
          <p><strong>${origin}</strong></p>
          <p class="meta">${kept || "Nothing is kept"}</p>
        </div>
        ${kept ? erase : nothing}
      </div>
      <fieldset class="row small" aria-label=${origin}>
        ${switches(site.on, (feature, isOn) => this.#switch(site, feature, isOn))}
      </fieldset>
    </li>`;
  }

  /** @param {Sites} data */
  #sites(data) {
    const on = data.sites.flatMap((site) => site.on);
    return html`${keepingNotice({ ...data, on }, "on the picked sites")}
      <ul class="rows" ?hidden=${!data.sites.length}>${data.sites.map((site) => this.#row(site))}</ul>`;
  }

  render() {
    const imported = this.data?.bookmarks ?? 0;
    return html`<div class="stack">
      <section class="card stack" aria-labelledby="sites">
        <h3 id="sites">Chat sites and browsing</h3>
        <p class="muted small">
          Nothing is offered or kept on a site until you pick it, here or with the toolbar button.
          Messages go into the space Chat sites, and pages into Browsing. No site can read those unless you tick them for it.
        </p>
        ${this.failure()} ${this.data && this.#sites(this.data)}
        <form class="row" @submit=${submitted(this.#add)}>
          <label class="field grow">
            Pick a site
            <input name="site" inputmode="url" placeholder="https://chat.example.com" required />
          </label>
          <button>Pick</button>
        </form>
      </section>
      <section class="card row" aria-labelledby="bookmarks">
        <div class="grow">
          <h3 id="bookmarks">Bookmarks</h3>
          <p class="muted small">
            ${imported ? `${bookmarks(imported)} in your memory.` : "Their titles, addresses and folders go into Browsing. No page is opened."}
          </p>
        </div>
        <button @click=${this.#importBookmarks}>Import bookmarks</button>
        <button class="danger" aria-label="Erase the bookmarks" ?hidden=${!imported} @click=${() => this.#eraseBookmarks(imported)}>Erase</button>
      </section>
    </div>`;
  }
}

define("wamp-sites-card", SitesCard);
