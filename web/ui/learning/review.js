import { css, html, nothing } from "lit";
import { byId, choice, define, emptyState, state, toggled } from "../base.js";
import { count, when } from "../format.js";
import { quoted } from "../markdown.js";
import { savedDrafts } from "../saved-drafts.js";
import { endpointParams } from "../scribe/visit-key.js";
import { isNew, retyped, typedAlone, typingOver } from "../typing.js";
import { heading, titled } from "../view.js";
import { pairStyles } from "../views/duplicates.js";
import { t } from "../words.js";
import { LearningView } from "./base.js";
import { drawGuesses } from "./guesses.js";
import { drawOrphans, drawUnsavedEdits } from "./left-over.js";
import "./model-card.js";
import { drawSuggestion, suggestionStyles } from "./suggestion.js";

/**
 * @typedef {import("./suggestion.js").Suggestion} Suggestion
 * @typedef {{id: string, at: number, count: number, first: string}} Run
 * @typedef {object} Review
 * @property {Suggestion[]} suggestions the newest
 * @property {string[]} ids of them all
 * @property {Array<{id: string, text: string}>} orphans facts whose source has been erased
 * @property {import("./guesses.js").Guesses} guesses
 * @property {Run[]} runs
 * @property {import("./job.js").Job | null} job
 * @property {import("../scribe/setup.js").Endpoint | null} endpoint
 * @property {boolean} automatic
 */

const MORE = 100;
const DRAFT = "suggestion:";

/**
 * Every guess that waits for the person: suggested facts, and what may be wrong with stored entries.
 * @extends {LearningView<Review>}
 */
class ReviewView extends LearningView {
  /** @type {string[]} */
  @state() accessor selected = [];
  /** The suggestions whose decision the engine has yet to answer. @type {Set<string>} */
  @state() accessor deciding = new Set();
  /** How many messages the rules have yet to read, or null until that is known. @type {number | null} */
  @state() accessor left = null;
  @state() accessor limit = 0;

  static styles = [
    suggestionStyles,
    pairStyles,
    css`
      h3.spacer { flex-basis: 8em; }
      .rows .spacer { flex-basis: 12em; }
      .guesses li.stack { --gap: 8px; }
      .guesses .rows { padding: 0 16px 14px; }
      .guesses li:first-child { border: 0; }
      @media (pointer: coarse) { .keys { display: none; } }
    `,
  ];

  inputs = ["limit"];
  #isReading = false;
  #hasUnread = false;
  /** The texts that edits were typed over, which may since have gone. @type {Map<string, string>} */
  #suggested = new Map();

  connectedCallback() {
    super.connectedCallback();
    // The scribe may be beside this view, and what is said to it changes no entry.
    this.listen("scribe", ({ space }) => space === this.space && this.#read());
  }

  /** @param {import("lit").PropertyValues} changed */
  willUpdate(changed) {
    super.willUpdate(changed);
    if (changed.has("space") || changed.has("revision")) this.#read();
  }

  async load() {
    const { host, limit } = this;
    /** @type {Review} */
    const review = await this.request("learning.show", { ...endpointParams(host), limit });
    review.guesses = await this.request("review.show");
    this.selected = this.selected.filter((id) => review.ids.includes(id));
    for (const id of this.#edited()) {
      const place = review.ids.indexOf(id);
      // An edit can only be read with its suggestion.
      if (place >= review.suggestions.length) this.limit = Math.max(this.limit, place + 1);
    }
    for (const { id, text } of review.suggestions) this.#suggested.set(id, text);
    return review;
  }

  /** Has the rules read whatever is new, for as long as the view is open. */
  async #read() {
    this.#hasUnread = true;
    if (this.#isReading) return;
    this.#isReading = true;
    try {
      do {
        this.#hasUnread = false;
        this.left = (await this.request("learning.read")).left;
        await this.reload();
      } while ((this.left || this.#hasUnread) && this.isConnected);
    } catch (error) {
      [this.error, this.left] = [/** @type {Error} */ (error), 0];
    }
    this.#isReading = false;
  }

  /** The ids of the suggestions that have a draft. */
  #edited() {
    return savedDrafts(this.host)
      .all()
      .filter(({ space, name }) => space === this.space && name.startsWith(DRAFT))
      .map(({ name }) => name.slice(DRAFT.length));
  }

  /** @param {string} id @returns {string | undefined} */
  #draft(id) {
    const typing = savedDrafts(this.host).get(this.space, DRAFT + id)?.text;
    const suggested = this.#suggested.get(id);
    if (typing && suggested) return retyped(suggested, typing);
    if (!typing || this.data?.ids.includes(id)) return undefined;
    return typing.every(isNew) ? typing.join("") : typedAlone(typing);
  }

  /** @param {string} id */
  #listed(id) {
    return this.data?.suggestions.find((each) => each.id === id);
  }

  /** @param {string} id @param {string | undefined} text */
  async #edit(id, text) {
    const { text: suggested = "", sources = [] } = this.#listed(id) ?? {};
    const from = sources.map((source) => source.id);
    const draft = text !== undefined && { text: typingOver(suggested, text), from };
    savedDrafts(this.host).set(this.space, DRAFT + id, draft);
    this.requestUpdate();
    await this.updateComplete;
    const row = this.#row(id);
    (row?.querySelector("textarea") ?? row)?.focus();
  }

  /** @param {string} id @returns {HTMLElement | null} */
  #row(id) {
    return this.renderRoot.querySelector(`[data-id="${id}"]`);
  }

  /**
   * @param {"accept" | "dismiss"} verb
   * @param {string[]} chosen
   * @param {Partial<Record<"replaces" | "beside", Record<string, string>>>} [rivals] by suggestion
   */
  async #decide(verb, chosen, rivals) {
    const ids = chosen.filter((id) => !this.deciding.has(id));
    if (!ids.length) return;
    const { host, space } = this;
    const edits = Object.fromEntries(ids.map((id) => [id, this.#draft(id)]));
    const text = edits[ids[0]] ?? this.#listed(ids[0])?.text;
    const what =
      ids.length === 1 && text ? quoted(text) : count(ids.length, "suggestion", "suggestions");
    const row = ids.length === 1 ? this.#row(ids[0]) : null;
    // At once, so that the next key is for the next suggestion however slow the engine is.
    if (row) this.#neighbour(ids[0])?.focus({ preventScroll: !row.matches(":focus-visible") });
    this.deciding = new Set([...this.deciding, ...ids]);
    const done =
      verb === "accept"
        ? this.change(
            "learning.accept",
            { ids, edits, ...rivals },
            t("Accepted: {what}", { what }),
            "learning.undo",
          )
        : this.change(
            "learning.dismiss",
            { ids },
            t("Dismissed: {what}", { what }),
            "learning.reopen",
          );
    if (await done) {
      await this.reload();
      for (const id of ids.filter((each) => edits[each] !== undefined))
        savedDrafts(host).set(space, DRAFT + id);
    } else (row?.querySelector("textarea") ?? row)?.focus();
    for (const id of ids) this.deciding.delete(id);
    this.requestUpdate();
  }

  /** The nearest row that is still to be decided, below or else above. @param {string} id */
  #neighbour(id) {
    const listed = this.data?.suggestions.map((each) => each.id) ?? [];
    const open = listed.filter((other) => !this.deciding.has(other));
    const place = open.indexOf(id);
    return this.#row(open[place + 1] ?? open[place - 1]);
  }

  /** @param {Suggestion} suggestion */
  #suggestion(suggestion) {
    const { id, rival } = suggestion;
    const named = rival ? { [id]: rival.id } : {};
    return drawSuggestion(
      suggestion,
      { selected: this.selected.includes(id), busy: this.deciding.has(id), draft: this.#draft(id) },
      {
        accept: () => this.#decide("accept", [id], { beside: named }),
        replace: () => this.#decide("accept", [id], { replaces: named }),
        dismiss: () => this.#decide("dismiss", [id]),
        toggle: () => (this.selected = toggled(this.selected, id)),
        edit: (text) => this.#edit(id, text),
        showTurn: (turn) => this.showTurn(turn),
      },
    );
  }

  /** @param {Review} review */
  #suggestions({ suggestions, ids, guesses }) {
    if (!ids.length) {
      if (Object.values(guesses.totals).some(Boolean)) return nothing;
      const hint = t(
        "Facts that you state in chats appear here, and so do entries that may repeat or replace others.",
      );
      return this.left === 0 ? emptyState("check", t("Nothing to review"), hint) : nothing;
    }
    const some = this.selected.length > 0;
    const chosen = some ? this.selected : ids;
    const more = html`<button @click=${() => (this.limit = suggestions.length + MORE)}>${t("Show more")}</button>`;
    return html`<div class="row">
        <h3 class="spacer">${count(ids.length, "suggestion", "suggestions")}</h3>
        <button @click=${() => this.#decide("dismiss", chosen)}
          >${some ? t("Dismiss selected") : t("Dismiss all")}</button>
        <button class="primary" @click=${() => this.#decide("accept", chosen)}
          >${some ? t("Accept selected") : t("Accept all")}</button>
      </div>
      <p class="muted small keys">${t("On a suggestion, A accepts, R replaces, E edits, D dismisses and X selects. The arrow keys move.")}</p>
      <ul class="plain stack" aria-label=${t("Suggestions")}>
        ${byId(suggestions, (each) => this.#suggestion(each))}
      </ul>
      ${suggestions.length < ids.length ? more : nothing}`;
  }

  /** @param {Review} review */
  #unsavedEdits({ ids }) {
    const { host, space } = this;
    const saved = (/** @type {string} */ id) => savedDrafts(host).get(space, DRAFT + id);
    const edits = this.#edited()
      .filter((id) => !ids.includes(id) && !this.deciding.has(id) && saved(id).text.some(isNew))
      .map((id) => ({ id, text: this.#draft(id) ?? "" }));
    return drawUnsavedEdits(this, edits, (id, text) => {
      savedDrafts(host).set(
        space,
        DRAFT + id,
        text !== undefined && { ...saved(id), text: [text] },
      );
      this.requestUpdate();
    });
  }

  /** @param {Run} run @param {string} what */
  #takeBack(run, what) {
    /** A fact that was reworded in the meantime stays. @param {{count: number}} taken */
    const done = (taken) =>
      t("Back in review: {what}", {
        what: taken.count === run.count ? what : count(taken.count, "fact", "facts"),
      });
    this.change("learning.undo", { undo: run.id }, done);
  }

  /** @param {Review} review */
  #runs({ runs }) {
    if (!runs.length) return nothing;
    const rows = runs.map((run) => {
      const what = run.count === 1 ? quoted(run.first) : count(run.count, "fact", "facts");
      const undo = () => this.#takeBack(run, what);
      return html`<li class="row">
        <span class="spacer">${what}</span> <span class="meta">${when(run.at)}</span>
        <button aria-description=${what} @click=${undo}>${t("Take back")}</button>
      </li>`;
    });
    return titled(t("Recently accepted"), html`<ul class="rows">${rows}</ul>`);
  }

  /** @param {Review} review */
  #settings({ automatic, job, endpoint }) {
    const set = (/** @type {boolean} */ automatic) =>
      this.choose({ automatic }, "learning.automate", { automatic });
    return html`<div class="card stack">
      ${choice(t("Accept suggestions automatically"), { type: "switch", checked: automatic, set })}
      <wamp-learning-model .host=${this.host} .space=${this.space} .job=${job} .endpoint=${endpoint}
      ></wamp-learning-model>
    </div>`;
  }

  #progress() {
    if (this.left === 0) return nothing;
    const left = { messages: count(this.left ?? 0, "message", "messages") };
    const text = this.left ? t("Reading: {messages} left…", left) : t("Reading…");
    return html`<p class="muted" role="status">${text}</p>`;
  }

  render() {
    const { data } = this;
    return html`<div class="column">
      ${heading(
        t("Review"),
        t("Guesses that wait for you. No assistant sees a suggested fact until you accept it."),
        this.linkTo("profile", t("Show profile")),
      )}
      ${this.failure()}
      ${data && [this.#unsavedEdits(data), drawOrphans(this, data.orphans)]}
      ${this.#progress()} ${data && [this.#suggestions(data), drawGuesses(this, data.guesses), this.#runs(data), this.#settings(data)]}
    </div>`;
  }
}

define("wamp-review-view", ReviewView);
