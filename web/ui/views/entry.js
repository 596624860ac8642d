import { css, html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { define, emptyState, notice, state } from "../base.js";
import "../codex/card.js";
import { draftsOf } from "../codex/drafts.js";
import { differenceStyles, differences } from "../difference.js";
import { when, writer } from "../format.js";
import { backButton, View } from "../view.js";
import { t } from "../words.js";
import { drawHistory, historyStyles } from "./history.js";
import { entryLink } from "./relations.js";

/** @typedef {import("../codex/card.js").Entry} Entry */
/** @typedef {import("./history.js").Revision} Revision */

/**
 * @typedef {object} Detail
 * @property {import("./history.js").Version | null} entry null once it is forgotten
 * @property {boolean | null} in_full whether agents may read its secrets; null if it has none
 * @property {boolean | null} wish whether it is a standing wish; null if it cannot be one
 * @property {Revision[]} history earlier revisions, newest first
 * @property {string | null} cursor while there are more
 * @property {Entry[]} supersedes
 * @property {import("./relations.js").Anywhere | null} successor
 * @property {import("./relations.js").Relation[]} relations
 */

/**
 * Only a real press moves it. With `isOn` null, it does not apply.
 * @param {boolean | null} isOn @param {string} label @param {string} hint @param {(on: boolean) => unknown} set
 */
function agentSwitch(isOn, label, hint, set) {
  if (isOn === null) return nothing;
  // A script's `click()` gives a trusted `change`, but not a trusted `click`.
  /** @param {any} event */
  const press = (event) => (event.isTrusted ? set(event.target.checked) : event.preventDefault());
  return html`<div>
    <label class="choice">
      <input type="checkbox" role="switch" .checked=${live(isOn)} @click=${press} />
      <span>${label}</span>
    </label>
    <p class="muted small">${hint}</p>
  </div>`;
}

/**
 * One entry with its history and relations.
 * @extends {View<Detail>}
 */
class EntryView extends View {
  /** How much of the history is shown. */
  @state() accessor pages = 1;

  static styles = [differenceStyles, historyStyles, css`section { margin-top: 10px; }`];

  inputs = ["entryId", "pages"];

  async load() {
    await draftsOf(this.host).restore(this.space);
    const id = this.entryId;
    /** @type {Detail} */
    const detail = await this.request("history.show", { id });
    for (let page = 1; page < this.pages && detail.cursor; page += 1) {
      const { history = [], cursor } = await this.request("history.show", {
        id,
        cursor: detail.cursor,
      });
      Object.assign(detail, { history: [...detail.history, ...history], cursor });
    }
    return detail;
  }

  /** Two edits that did not see each other. @param {Entry} entry @param {Revision[]} history */
  #conflict(entry, history) {
    if (!entry.conflict) return nothing;
    // A wording is in the history once more for each later pin or tag.
    const rivals = new Map(
      history.filter(({ conflict }) => conflict).map((each) => [each.text, each]),
    );
    const [first = entry] = rivals.values();
    const marked = (/** @type {Entry} */ one, /** @type {Entry} */ other) =>
      differences(one.text, other.text, { fold: true })[0];
    return html`<section class="stack" aria-labelledby="conflict">
      <h3 id="conflict">${t("Edited in two places")}</h3>
      <p class="muted small">${t("Assistants see the current wording. Whichever you choose, the others stay in the history.")}</p>
      ${this.#wording(entry, marked(entry, first), t("Keep the current wording"))}
      ${[...rivals.values()].map((rival) => this.#wording(rival, marked(rival, entry), t("Use this wording")))}
    </section>`;
  }

  /** @param {Entry & {revision?: string, device?: string}} version @param {unknown} text @param {string} label */
  #wording(version, text, label) {
    const { id, revision, updated, device } = version;
    const settle = () => this.change("history.settle", { id, revision }, t("Wording chosen"));
    return html`<div class="card stack">
      <p class="prose" dir="auto">${text}</p>
      <div class="row end">
        <p class="meta">${when(updated)} ${writer(version)} ${device && html`<bdi>${t("on {device}", { device })}</bdi>`}</p>
        <span class="spacer"></span>
        <button @click=${settle}>${label}</button>
      </div>
    </div>`;
  }

  /** @param {Entry} entry */
  #supersededNotice({ id, superseded_by }) {
    if (!superseded_by) return nothing;
    const reinstate = () =>
      this.change("history.reinstate", { id }, t("The entry is current again"));
    return notice(
      "info",
      t("Assistants no longer recall this entry, unless they ask about the past."),
      html`<button @click=${reinstate}>${t("Make current again")}</button>`,
    );
  }

  /** @param {Entry} entry @param {Detail} detail */
  #forAgents({ id, text }, { wish, in_full }) {
    if (wish === null && in_full === null) return nothing;
    const follow = agentSwitch(
      wish,
      t("Make this a standing wish"),
      t("Assistants on this device are told to follow it, until its wording changes."),
      (yes) => this.change("proposals.wish", { id, text, yes }),
    );
    const read = agentSwitch(
      in_full,
      t("Let assistants read this entry in full"),
      t(
        "It seems to hold a key, a password or a card number, which they otherwise get as “[masked]”. This holds on this device, and never for other sites.",
      ),
      (allowed) => this.change("entries.in_full", { id, allowed }),
    );
    return html`<div class="card stack">${read} ${follow}</div>`;
  }

  /** @param {string} title @param {import("./relations.js").Anywhere[]} entries */
  #links(title, entries) {
    if (!entries.length) return nothing;
    return html`<section class="stack" aria-label=${title}>
      <h3>${title}</h3>
      ${entries.map((entry) => html`<div>${entryLink(this, entry)} <p class="meta">${when(entry.created)}</p></div>`)}
    </section>`;
  }

  /** @param {Detail} detail */
  #detail(detail) {
    const { entry, history, cursor, supersedes, successor, relations } = detail;
    const shown = entry ?? draftsOf(this.host).get(this.space, this.entryId)?.base;
    if (!shown) {
      return emptyState(
        "bin",
        t("This entry is gone"),
        t("If an assistant forgot it, it waits in the bin."),
      );
    }
    const rest =
      entry &&
      html`${this.#supersededNotice(entry)} ${this.#conflict(entry, history)}
        ${this.#forAgents(entry, detail)}
        ${this.#links(t("Replaced by"), successor ? [successor] : [])}
        ${this.#links(t("Replaces"), supersedes)}
        <section aria-label=${t("Relations")}>
          <wamp-relations
            .host=${this.host} .space=${this.space} .entryId=${entry.id} .relations=${relations}
          ></wamp-relations>
        </section>
        ${drawHistory(this, entry, history, cursor ? () => (this.pages += 1) : undefined)}`;
    return html`<wamp-card alone .host=${this.host} .space=${this.space} .entry=${shown}></wamp-card> ${rest}`;
  }

  render() {
    return html`<div class="column" @wamp-forgotten=${() => this.emit("wamp-back")}>
      ${backButton(t("Back"), () => this.emit("wamp-back"))}
      <h2 class="visually-hidden" tabindex="-1">${t("Entry")}</h2>
      ${this.failure()} ${this.data && this.#detail(this.data)}
    </div>`;
  }
}

define("wamp-entry-view", EntryView);
