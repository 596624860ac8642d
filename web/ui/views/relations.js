import { css, html, nothing } from "lit";
import {
  define,
  errorNotice,
  icon,
  property,
  state,
  submitted,
  valued,
  WampElement,
} from "../base.js";
import { inWords } from "../codex/metadata.js";
import { relationName } from "../format.js";
import { spaceName } from "../frame/spaces.js";
import { gist, quoted } from "../markdown.js";
import { entryChoices } from "../recall/replacing.js";
import { filled, t } from "../words.js";

/** @typedef {import("../codex/card.js").Entry} Entry */

/** @typedef {Entry & {space?: string, space_name?: string}} Anywhere With these if it is in another space. */

/**
 * @typedef {object} Relation
 * @property {string} id
 * @property {string} type
 * @property {"out" | "in"} direction
 * @property {Record<string, unknown>} properties
 * @property {Anywhere} other the entry at its other end
 */

const CANDIDATES = 5;

/** Opens an entry, in whichever space it is. @param {WampElement} owner @param {Anywhere} entry */
export function entryLink(owner, { id, text, space, space_name }) {
  const where = space && spaceName({ id: space, name: space_name ?? space });
  return html`<button class="link text" @click=${() => owner.showEntry(id, space)}>
      ${gist(text, 160)}
    </button>
    ${where && html`<p class="meta">${t("In the space “{space}”", { space: where })}</p>`}`;
}

/** An entry's relations: follow, delete, or add one. */
class Relations extends WampElement {
  @property() accessor entryId = "";
  /** @type {Relation[]} */
  @property() accessor relations = [];
  /** Entries to relate to; null while the form is closed. @type {Entry[] | null} */
  @state() accessor candidates = null;

  static styles = css`
    .rows > li { display: flex; align-items: start; gap: 8px; }
    .type { color: var(--accent); font-weight: 500; }
    .meta { gap: 0 5px; }
    .title { gap: 0; margin: 0 0 -4px; }
    .title button { padding: 0 8px; }
  `;

  /** @param {Relation} relation */
  async #delete({ id, type, other }) {
    const done = t("Relation deleted: {relation} {entry}", {
      relation: relationName(type),
      entry: quoted(other.text),
    });
    if (await this.change("graph.unrelate", { id }, done, "graph.restore")) this.focusOn(".add");
  }

  /** @param {string} query */
  async #search(query) {
    const params = { query: query.trim(), limit: CANDIDATES + 1 };
    const found = await this.tryRequest("entries.browse", params);
    if (!found || (this.find("[type=search]")?.value ?? "") !== query) return;
    /** @type {Entry[]} */
    const entries = found.entries;
    this.candidates = entries.filter(({ id }) => id !== this.entryId).slice(0, CANDIDATES);
  }

  /** @param {Record<string, string>} values */
  async #add(values) {
    if (!(await this.change("graph.relate", { ...values, source: this.entryId }))) return;
    this.candidates = null;
    this.focusOn(".add");
  }

  /** @param {Entry[]} candidates */
  #form(candidates) {
    return html`<form class="card stack" @submit=${submitted(this.#add)}>
      <label class="field">${t("Relation type")}
        <input name="type" required autocomplete="off" placeholder=${t("caused, part of, owns…")} />
      </label>
      <label class="field">${t("Find the other entry")}
        <input type="search" autocomplete="off" @input=${valued((query) => this.#search(query))} />
      </label>
      ${entryChoices("target", candidates)}
      <div class="row end">
        <button type="button" class="quiet" @click=${() => (this.candidates = null)}>${t("Cancel")}</button>
        <button class="primary">${t("Relate")}</button>
      </div>
    </form>`;
  }

  /** @param {Relation} relation */
  #row(relation) {
    const { type, direction, properties, other } = relation;
    const name = html`<span class="type">${relationName(type)}</span>`;
    const details = Object.entries(properties).map(([key, value]) => `${key}: ${inWords(value)}`);
    return html`<li>
      <div class="spacer">
        <p class="meta">
          ${direction === "out" ? filled(t("This entry {relation} →"), { relation: name }) : filled(t("← {relation} this entry"), { relation: name })}
          ${details.length ? `(${details.join(", ")})` : nothing}
        </p>
        ${entryLink(this, other)}
      </div>
      <button
        class="icon-only"
        aria-label=${t("Delete relation: {relation}", { relation: relationName(type) })}
        title=${t("Delete relation")}
        @click=${() => this.#delete(relation)}
      >${icon("close")}</button>
    </li>`;
  }

  render() {
    const { relations, candidates } = this;
    const explore = () => this.go("graph", this.entryId);
    const none = html`<p class="muted small">${t("Nothing is related to this entry yet.")}</p>`;
    return html`<div class="stack">
      <div class="row title">
        <h3 class="spacer">${t("Relations")}</h3>
        <button class="quiet" ?hidden=${!relations.length || !this.offers("graph")} @click=${explore}>${icon("graph")} ${t("Explore")}</button>
        <button class="quiet add" aria-expanded=${candidates !== null} @click=${() => this.#search("")}>
          ${icon("plus")} ${t("Add relation")}
        </button>
      </div>
      ${candidates && this.#form(candidates)} ${errorNotice(this.error)}
      ${relations.length ? html`<ul class="rows">${relations.map((relation) => this.#row(relation))}</ul>` : none}
    </div>`;
  }
}

define("wamp-relations", Relations);
