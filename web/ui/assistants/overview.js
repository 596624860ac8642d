import { css, html, nothing } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { define, notice, property, state, submitted } from "../base.js";
import { count, when, writer } from "../format.js";
import { gist } from "../markdown.js";
import { heading, titled, View } from "../view.js";
import { caller } from "../views/activity.js";
import { t } from "../words.js";

/** @typedef {import("../codex/card.js").Entry & {space?: string}} Entry */
/** @typedef {import("../views/activity.js").Activity & {entries: Entry[], total: number}} Reading */
/** @typedef {{profile: Entry[], learnt: Entry[], readings: Reading[], revision: number}} Overview */

/**
 * What assistants know, what they added and were given, and what a message would get.
 * @extends {View<Overview>}
 */
class AssistantsView extends View {
  @property() accessor toReview = 0;
  /** @type {{text: string, entries: Entry[], refused?: boolean} | undefined} */
  @state() accessor context;

  static styles = css`
    section.card { --gap: 8px; }
    li.row { align-items: start; gap: 0 12px; }
    li > .meta { line-height: 22px; }
    h3 + .quiet { margin: -6px -10px; }
    [aria-live] { display: grid; gap: 8px; }
    .rows > li { padding: 8px 0; }
    details ul { margin-top: 6px; padding-left: 18px; }
    summary > span { margin-right: 8px; }
    pre { margin-top: 8px; }
  `;

  /** What the person last tried, if anything. @type {string | undefined} */
  #prompt;

  get mayBeStale() {
    return true;
  }

  /** Only the readings change without an event. */
  async load() {
    const { data, revision } = this;
    const lists = data?.revision === revision ? data : await this.request("assistants.show");
    return { ...lists, ...(await this.request("assistants.given")), revision };
  }

  /** A preview must not outlive what it quotes. @param {import("lit").PropertyValues} changed */
  willUpdate(changed) {
    super.willUpdate(changed);
    if (changed.has("revision") || changed.has("space")) this.#preview();
  }

  async #preview(prompt = this.#prompt) {
    this.#prompt = prompt;
    if (prompt === undefined) return;
    const context = await this.tryRequest("assistants.preview", { prompt });
    if (prompt === this.#prompt) this.context = context;
  }

  /** @param {Entry} entry */
  #link({ id, space, text }) {
    const open = () => this.showEntry(id, space);
    return html`<button class="link text" dir="auto" @click=${open}>${gist(text, 200)}</button>`;
  }

  /** @param {Entry} entry @param {unknown} [about] */
  #row(entry, about) {
    return html`<li class="row"><span class="grow">${this.#link(entry)}</span>
      <span class="meta">${about} ${when(entry.created)}</span></li>`;
  }

  /** @param {string} title @param {unknown[]} rows @param {string} ifNone @param {unknown} [action] */
  #section(title, rows, ifNone, action) {
    const none = html`<p class="muted small">${ifNone}</p>`;
    return titled(title, rows.length ? html`<ul class="rows">${rows}</ul>` : none, action);
  }

  /** @param {Reading} reading */
  #reading(reading) {
    const { entries, total, at } = reading;
    const others = { entries: count(total - entries.length) };
    return html`<li><details>
      <summary>${caller(reading)} <span class="muted small">${count(total)} · ${when(at)}</span></summary>
      <ul class="small">
        ${entries.map((entry) => html`<li>${this.#link(entry)}</li>`)}
        ${total > entries.length ? html`<li class="muted">${t("And {entries} more, not listed or since forgotten.", others)}</li>` : nothing}
      </ul>
    </details></li>`;
  }

  #answer() {
    if (!this.context) return nothing;
    const { text, entries, refused } = this.context;
    if (refused) return html`<p>${t("Nothing, since Privacy does not let assistants read.")}</p>`;
    if (!text) return html`<p>${t("Nothing here bears on that, so nothing would be added.")}</p>`;
    return html`<ul class="rows">${entries.map((entry) => this.#row(entry))}</ul>
      <details class="small"><summary class="muted">${t("The exact text")}</summary><pre>${text}</pre></details>`;
  }

  #trial() {
    const title = t("Try a message");
    const trial = html`<p class="muted small">${t("See what an assistant would be told with it. Nothing is sent or kept.")}</p>
      <form class="line" @submit=${submitted(({ prompt }) => this.#preview(prompt))}>
        <input name="prompt" dir="auto" autocomplete="off" aria-label=${title} placeholder=${t("What shall I cook tonight?")} />
        <button class="primary">${t("Show")}</button>
      </form>
      <div aria-live="polite">${this.#answer()}</div>`;
    return titled(title, trial);
  }

  /** @param {Overview} overview */
  #lists({ profile, learnt, readings }) {
    return [
      this.#section(
        t("About you"),
        profile.map((entry) => this.#row(entry)),
        t("No facts about you yet"),
        this.linkTo("profile", t("Show profile"), "quiet"),
      ),
      this.#section(
        t("Learnt lately"),
        learnt.map((entry) => this.#row(entry, writer(entry))),
        t("What assistants add, and the facts that you accept, appear here."),
      ),
      this.#section(
        t("Given to assistants"),
        readings.map((reading) => keyed(reading.at, this.#reading(reading))),
        t("No assistant has been given an entry of this space lately."),
      ),
    ];
  }

  render() {
    const waiting = t("Decisions that wait for you: {number}", { number: this.toReview });
    return html`<div class="column">
      ${heading(t("What your assistants know"), t("And what they have done with it lately."))}
      ${this.failure()}
      ${this.toReview ? notice("info", waiting, this.linkTo("review", t("Open Review"))) : nothing}
      ${this.#trial()} ${this.data && this.#lists(this.data)}
    </div>`;
  }
}

define("wamp-assistants-view", AssistantsView);
