import { html, nothing } from "lit";
import { repeat } from "lit/directives/repeat.js";
import { define, emptyState, errorNotice } from "../base.js";
import { byline, count, when } from "../format.js";
import { ask } from "../frame/dialog.js";
import { entryText, quoted } from "../markdown.js";
import { heading, View } from "../view.js";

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
      title: "Empty the bin?",
      body: `This erases ${count(total)} for good.`,
      confirm: "Empty bin",
      danger: true,
      run: () => this.request("bin.empty"),
    });
  }

  /** @param {Binned} entry */
  #item({ id, text, excerpt, forgotten, forgotten_by, days_left }) {
    const restore = () =>
      this.change("bin.restore", { ids: [id] }, `Entry restored: ${quoted(text)}`);
    return html`<li class="card stack">
      ${entryText(excerpt ? `${text}…` : text)}
      <div class="row">
        <p class="meta spacer">
          <span>Forgotten by ${byline(forgotten_by)}</span> ${when(forgotten)}
          <span>${count(days_left, "day", "days")} left</span>
        </p>
        <button @click=${restore}>Restore</button>
      </div>
    </li>`;
  }

  /** @param {Bin} bin */
  #contents({ entries, total }) {
    if (!total)
      return emptyState("bin", "The bin is empty", "What you forget yourself is erased at once.");
    return html`
      <ul class="plain stack">${repeat(
        entries,
        ({ id }) => id,
        (entry) => this.#item(entry),
      )}</ul>
      ${total > entries.length ? html`<p class="muted small">And ${count(total - entries.length)} more.</p>` : nothing}
    `;
  }

  render() {
    const total = this.data?.total ?? 0;
    const actions = html`
      <button @click=${() => this.change("bin.restore", {}, `${count(total)} restored`)} ?hidden=${total < 2}>
        Restore all
      </button>
      <button class="danger" @click=${() => this.#empty(total)}>Empty bin</button>
    `;
    return html`<div class="column">
      ${heading(
        "Bin",
        "What an agent forgets waits here for 30 days, where only you can see or restore it.",
        total ? actions : nothing,
      )}
      ${errorNotice(this.error, this.reload)} ${this.data && this.#contents(this.data)}
    </div>`;
  }
}

define("wamp-bin-view", BinView);
