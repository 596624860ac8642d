import { css, html, nothing } from "lit";
import { byId, define, emptyState } from "../base.js";
import { withConsequences } from "../codex/forget.js";
import { byline, count, relationName, when } from "../format.js";
import { entryText, quoted } from "../markdown.js";
import { heading, View } from "../view.js";
import { filled, t } from "../words.js";

/** @typedef {import("../codex/card.js").Entry} Entry */
/** @typedef {{id: string, forgotten: number, forgotten_by: string, days_left: number}} Waiting */
/** @typedef {Waiting & {type: string, source: Entry, target: Entry}} BinnedRelation */
/** @typedef {{entries: Array<Entry & Waiting>, relations: BinnedRelation[], total: number}} Bin */

/** @param {number} number of entries and relations */
const items = (number) => count(number, "item", "items");

/**
 * What agents forgot, until the person restores or erases it.
 * @extends {View<Bin>}
 */
class BinView extends View {
  static styles = css`.actions { flex: 1 0 auto; }`;

  load() {
    return this.request("bin.show");
  }

  /** @param {string} done @param {string[]} [ids] */
  #restore(done, ids) {
    this.change("bin.restore", { ids }, (result) => withConsequences(done, result));
  }

  /** @param {number} total */
  #empty(total) {
    this.ask({
      title: t("Empty the bin?"),
      body: t("This erases {items} for good.", { items: items(total) }),
      confirm: t("Empty bin"),
      danger: true,
      run: () => this.request("bin.empty", { total }),
    });
  }

  /** @param {string} id @param {string} name */
  #erase(id, name) {
    this.ask({
      title: t("Erase this for good?"),
      body: t("{item} is erased, and cannot be restored.", { item: name }),
      confirm: t("Erase"),
      danger: true,
      run: () => this.request("bin.erase", { ids: [id] }),
    });
  }

  /** @param {Waiting} item @param {unknown} content @param {string} name @param {string} restored */
  #item({ id, forgotten, forgotten_by, days_left }, content, name, restored) {
    return html`<li class="card stack">
      ${content}
      <div class="row">
        <p class="meta">
          <span>${filled(t("Forgotten by {who}"), { who: byline(forgotten_by) })}</span> ${when(forgotten)}
          <span>${t("{days} left", { days: count(days_left, "day", "days") })}</span>
        </p>
        <div class="row spacer end actions">
          <button class="quiet danger" aria-description=${name} @click=${() => this.#erase(id, name)}>
            ${t("Erase")}
          </button>
          <button aria-description=${name} @click=${() => this.#restore(restored, [id])}>
            ${t("Restore")}
          </button>
        </div>
      </div>
    </li>`;
  }

  /** @param {Entry & Waiting} entry */
  #entry(entry) {
    const name = quoted(entry.text);
    const text = entryText(entry.excerpt ? `${entry.text}…` : entry.text);
    return this.#item(entry, text, name, t("Entry restored: {entry}", { entry: name }));
  }

  /** @param {BinnedRelation} relation */
  #relation(relation) {
    const { source, type, target } = relation;
    const name = `${quoted(source.text)} ${relationName(type)} ${quoted(target.text)}`;
    const text = html`<p class="prose"><span class="chip">${t("Relation")}</span> ${name}</p>`;
    return this.#item(relation, text, name, t("Relation restored: {relation}", { relation: name }));
  }

  /** @param {Bin} bin */
  #contents({ entries, relations, total }) {
    if (!total)
      return emptyState(
        "bin",
        t("The bin is empty"),
        t("What you forget yourself is erased at once."),
      );
    const unseen = total - entries.length - relations.length;
    return html`
      <ul class="plain stack">
        ${byId(entries, (entry) => this.#entry(entry))}
        ${byId(relations, (relation) => this.#relation(relation))}
      </ul>
      ${unseen ? html`<p class="muted small">${t("And {items} more.", { items: items(unseen) })}</p>` : nothing}
    `;
  }

  render() {
    const total = this.data?.total ?? 0;
    const actions = html`
      <button @click=${() => this.#restore(t("{items} restored", { items: items(total) }))} ?hidden=${total < 2}>
        ${t("Restore all")}
      </button>
      <button class="danger" @click=${() => this.#empty(total)}>${t("Empty bin")}</button>
    `;
    return html`<div class="column">
      ${heading(
        t("Bin"),
        t(
          "What an assistant forgets waits here for 30 days, where only you can see or restore it.",
        ),
        total ? actions : nothing,
      )}
      ${this.failure()} ${this.data && this.#contents(this.data)}
    </div>`;
  }
}

define("wamp-bin-view", BinView);
