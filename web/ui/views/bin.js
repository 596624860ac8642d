import { html, nothing } from "lit";
import { repeat } from "lit/directives/repeat.js";
import { define, emptyState, errorNotice } from "../base.js";
import { byline, count, when } from "../format.js";
import { ask } from "../frame/dialog.js";
import { entryText, quoted } from "../markdown.js";
import { heading, View } from "../view.js";
import { filled, t } from "../words.js";

/**
 * @typedef {import("../codex/card.js").Entry &
 *   {forgotten: number, forgotten_by: string, days_left: number}} Binned
 */
/** @typedef {{entries: Binned[], total: number}} Bin */

/**
 * What agents forgot, until the person restores or erases it.
 * @extends {View<Bin>}
 */
class BinView extends View {
  load() {
    return this.request("bin.show");
  }

  /** @param {number} total */
  #empty(total) {
    ask(this, {
      title: t("Empty the bin?"),
      body: t("This erases {entries} for good.", { entries: count(total) }),
      confirm: t("Empty bin"),
      danger: true,
      run: () => this.request("bin.empty"),
    });
  }

  /** @param {Binned} entry */
  #item({ id, text, excerpt, forgotten, forgotten_by, days_left }) {
    const restore = () =>
      this.change(
        "bin.restore",
        { ids: [id] },
        t("Entry restored: {entry}", { entry: quoted(text) }),
      );
    return html`<li class="card stack">
      ${entryText(excerpt ? `${text}…` : text)}
      <div class="row">
        <p class="meta spacer">
          <span>${filled(t("Forgotten by {who}"), { who: byline(forgotten_by) })}</span> ${when(forgotten)}
          <span>${t("{days} left", { days: count(days_left, "day", "days") })}</span>
        </p>
        <button @click=${restore}>${t("Restore")}</button>
      </div>
    </li>`;
  }

  /** @param {Bin} bin */
  #contents({ entries, total }) {
    if (!total)
      return emptyState(
        "bin",
        t("The bin is empty"),
        t("What you forget yourself is erased at once."),
      );
    return html`
      <ul class="plain stack">${repeat(
        entries,
        ({ id }) => id,
        (entry) => this.#item(entry),
      )}</ul>
      ${total > entries.length ? html`<p class="muted small">${t("And {entries} more.", { entries: count(total - entries.length) })}</p>` : nothing}
    `;
  }

  render() {
    const total = this.data?.total ?? 0;
    const actions = html`
      <button @click=${() => this.change("bin.restore", {}, t("{entries} restored", { entries: count(total) }))} ?hidden=${total < 2}>
        ${t("Restore all")}
      </button>
      <button class="danger" @click=${() => this.#empty(total)}>${t("Empty bin")}</button>
    `;
    return html`<div class="column">
      ${heading(
        t("Bin"),
        t("What an agent forgets waits here for 30 days, where only you can see or restore it."),
        total ? actions : nothing,
      )}
      ${errorNotice(this.error, this.reload)} ${this.data && this.#contents(this.data)}
    </div>`;
  }
}

define("wamp-bin-view", BinView);
