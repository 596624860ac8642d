import { html, nothing } from "lit";
import { errorNotice, icon, notice, property, state, WampElement } from "./base.js";
import { t } from "./words.js";

const POLL_MS = 1500;

/** @param {string} title @param {unknown} summary @param {unknown} [action] */
export function heading(title, summary, action) {
  return html`<div class="heading">
    <div class="row"><h2 tabindex="-1">${title}</h2>${action}</div>
    <p class="muted">${summary}</p>
  </div>`;
}

/** Leads back from a part of a view. @param {string} label @param {() => unknown} act */
export const backButton = (label, act) =>
  html`<button class="quiet back" @click=${act}>${icon("back")} ${label}</button>`;

/** A card with a title. @param {string} title @param {unknown} content @param {unknown} [action] */
export function titled(title, content, action) {
  return html`<section class="card stack" aria-label=${title}>
    <div class="row"><h3 class="spacer">${title}</h3>${action}</div>
    ${content}
  </section>`;
}

/**
 * An element that shows stored data, and loads it again when `revision` rises.
 * One load runs at a time, so a burst of changes costs two loads and never a queue.
 * @template Data
 */
export class View extends WampElement {
  @property() accessor revision = 0;
  /** @type {import("./frame/spaces.js").Space[]} */
  @property() accessor spaces = [];
  /** What the address names after the view, if anything. */
  @property() accessor entryId = "";
  /** @type {Data | undefined} */
  @state() accessor data;

  /** The properties that `load` reads, besides the space. @type {string[]} */
  inputs = [];
  /** The host's events that outdate the data, besides a change of entries. @type {string[]} */
  reloadsOn = [];

  /** @type {Promise<void> | undefined} */
  #loading;
  #again = false;
  /** The saving of the person's last choice. @type {Promise<unknown> | undefined} */
  #choice;
  /** @type {unknown} */
  #loadError = null;

  connectedCallback() {
    super.connectedCallback();
    const inSight = () => !document.hidden && this.getClientRects().length > 0;
    const poll = setInterval(() => this.mayBeStale && inSight() && this.reload(), POLL_MS);
    this.onRemoval(() => clearInterval(poll));
    for (const event of this.reloadsOn) this.listen(event, this.reload);
  }

  /** Reads and new vectors send no event, so a view that depends on them says so, and is polled. */
  get mayBeStale() {
    return false;
  }

  /** @returns {Promise<Data>} */
  load() {
    throw new TypeError(`<${this.localName}> must define load()`);
  }

  /** @param {import("lit").PropertyValues} changed */
  willUpdate(changed) {
    if (changed.has("space")) this.data = undefined;
    if (["space", "revision", ...this.inputs].some((name) => changed.has(name))) this.reload();
  }

  /** The last failure, if any. Loading again mends only a failure to load. */
  failure() {
    if (!this.error || this.error === this.#loadError) return errorNotice(this.error, this.reload);
    const dismiss = html`<button @click=${() => (this.error = null)}>${t("Dismiss")}</button>`;
    return html`<div class="failure">${notice("error", t(this.error.message), dismiss)}</div>`;
  }

  /** In the place of data that takes a while to load. @param {string} label */
  stillLoading(label) {
    return this.error ? nothing : html`<progress aria-label=${label}></progress>`;
  }

  /** Settles when the data is as new as this call. */
  reload = () => {
    this.#again = true;
    this.#loading ??= this.#loadUntilFresh();
    return this.#loading;
  };

  /**
   * For a switch or a checkbox: shows the choice at once, and no older data while it is saved.
   * Choices are saved in order, and one that fails is put back by the load that follows.
   * @param {Partial<Data>} shown
   * @param {string} method
   * @param {Record<string, unknown>} params
   */
  choose(shown, method, params) {
    this.data &&= { ...this.data, ...shown };
    this.#choice = Promise.resolve(this.#choice).then(() => this.change(method, params));
    this.reload();
  }

  async #loadUntilFresh() {
    while (this.#again) {
      this.#again = false;
      const choice = this.#choice;
      if (choice) await choice;
      const { space } = this;
      try {
        const data = await this.load();
        if (space === this.space && choice === this.#choice) this.data = data;
        // The failure of something the person did stays until they act again.
        if (this.error === this.#loadError) this.error = null;
      } catch (error) {
        this.#loadError = this.error = /** @type {Error} */ (error);
      }
    }
    this.#loading = undefined;
  }
}
