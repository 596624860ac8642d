import { css, html, nothing } from "lit";
import { define, emptyState, errorNotice, icon, notice } from "../base.js";
import "../codex/card.js";
import { draftsOf } from "../codex/drafts.js";
import { byline, when } from "../format.js";
import { gist } from "../markdown.js";
import { View, viewStyles } from "../view.js";
import "./relations.js";
import { t } from "../words.js";

/** @typedef {import("../codex/card.js").Entry} Entry */
/** @typedef {Entry & {revision: string, merged: boolean}} Revision */

/**
 * @typedef {object} Detail
 * @property {Entry | null} entry null once it is forgotten
 * @property {Revision[]} history earlier revisions, newest first
 * @property {Entry[]} supersedes
 * @property {import("./relations.js").Relation[]} relations
 */

/**
 * One entry with its history and relations.
 * @extends {View<Detail>}
 */
class EntryView extends View {
  static properties = { entryId: { attribute: false } };

  static styles = [
    viewStyles,
    css`
      .back { align-self: start; margin: 0 0 -6px -8px; padding: 0 8px; }
      section { margin-top: 10px; }
      .timeline li {
        --gap: 4px;
        position: relative;
        margin-left: 5px;
        padding: 0 0 18px 20px;
        border-left: 1px solid var(--line-strong);
      }
      .timeline li:last-child { border-color: transparent; }
      .timeline li::before {
        content: "";
        position: absolute;
        top: 0;
        left: -6px;
        width: 11px;
        height: 11px;
        border: 2px solid var(--line-strong);
        border-radius: 50%;
        background: var(--background);
      }
      .timeline li:first-child::before {
        border-color: var(--accent);
        background: var(--accent);
      }
      .timeline .row { flex-wrap: nowrap; min-height: 34px; margin-top: -12px; }
      .timeline { margin-top: 8px; }
      .timeline strong { color: var(--text); }
    `,
  ];

  inputs = ["entryId"];

  constructor() {
    super();
    this.entryId = "";
  }

  load() {
    return this.request("history.show", { id: this.entryId });
  }

  /** @param {string} title @param {Entry} version @param {unknown} [action] */
  #versionLine(title, { updated, editor, author }, action) {
    return html`<div class="row">
      <p class="meta spacer"><strong>${title}</strong> ${when(updated)} ${byline(editor ?? author)}</p>
      ${action}
    </div>`;
  }

  /** @param {Revision} earlier */
  #revision(earlier) {
    const { id, revision, version, text, tags, merged } = earlier;
    const title = merged ? t("Merged duplicate") : t("Version {version}", { version });
    const restore = html`<button
      aria-label=${t("Restore {version}", { version: title.toLowerCase() })}
      @click=${() => this.change("history.restore", { id, revision }, t("{version} restored", { version: title }))}
    >${t("Restore")}</button>`;
    return html`<li class="stack">
      ${this.#versionLine(title, earlier, restore)}
      <p class="prose" dir="auto">${text}</p>
      <p class="meta">${tags.map((tag) => html`<span>#${tag}</span>`)}</p>
    </li>`;
  }

  /** @param {Entry} entry */
  #supersededNotice({ id, superseded_by }) {
    if (!superseded_by) return nothing;
    const reinstate = () =>
      this.change("history.reinstate", { id }, t("The entry is current again"));
    return notice(
      "info",
      t("Agents no longer recall this entry, unless they ask about the past."),
      html`<button @click=${reinstate}>${t("Make current again")}</button>`,
    );
  }

  /** @param {Entry[]} replaced */
  #supersedes(replaced) {
    if (!replaced.length) return nothing;
    return html`<section class="stack" aria-labelledby="supersedes">
      <h3 id="supersedes">${t("Supersedes")}</h3>
      ${replaced.map(
        ({ id, text, created }) => html`<div>
          <button class="link" @click=${() => this.emit("wamp-show-entry", { id })}>
            ${gist(text, 160)}
          </button>
          <p class="meta">${when(created)}</p>
        </div>`,
      )}
    </section>`;
  }

  /** @param {Entry} entry */
  #card(entry) {
    return html`<wamp-card alone .host=${this.host} .space=${this.space} .entry=${entry}></wamp-card>`;
  }

  /** @param {Detail} detail */
  #detail({ entry, history, supersedes, relations }) {
    const shown = entry ?? draftsOf(this.host).get(this.space, this.entryId)?.base;
    if (!shown) {
      return emptyState(
        "bin",
        t("This entry is gone"),
        t("If an agent forgot it, it waits in the bin."),
      );
    }
    const rest =
      entry &&
      html`${this.#supersededNotice(entry)} ${this.#supersedes(supersedes)}
        <section aria-label=${t("Relations")}>
          <wamp-relations
            .host=${this.host} .space=${this.space} .entryId=${entry.id} .relations=${relations}
          ></wamp-relations>
        </section>
        <section class="stack" aria-labelledby="history">
          <h3 id="history">${t("History")}</h3>
          <ol class="plain timeline">
            <li class="stack">${this.#versionLine(t("Version {version}, current", { version: entry.version }), entry)}</li>
            ${history.map((revision) => this.#revision(revision))}
          </ol>
        </section>`;
    return html`${this.#card(shown)} ${rest}`;
  }

  render() {
    return html`<div class="column" @wamp-forgotten=${() => this.emit("wamp-back")}>
      <button class="quiet back" @click=${() => this.emit("wamp-back")}>${icon("back")} ${t("Back")}</button>
      <h2 class="visually-hidden" tabindex="-1">${t("Entry")}</h2>
      ${errorNotice(this.error)} ${this.data && this.#detail(this.data)}
    </div>`;
  }
}

define("wamp-entry-view", EntryView);
