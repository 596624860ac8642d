import { css, html, nothing } from "lit";
import { byId, define, emptyState, state } from "../base.js";
import { askIfSeveral, forget } from "../codex/forget.js";
import { count, when } from "../format.js";
import { entryText } from "../markdown.js";
import { backButton, heading } from "../view.js";
import { t } from "../words.js";
import { LearningView } from "./base.js";
import "./hint.js";

/**
 * @typedef {{id: string, title: string, source: string | null, created: number}} About
 * @typedef {{id: string, role: string | null, text: string, created: number}} Turn
 * @typedef {{conversations: Array<About & {turns: number}>, total: number}} Listing
 * @typedef {About & {ids: string[], turns: Turn[]}} Conversation
 */

const MORE = 100;

/**
 * The stored conversations, or with `entryId` the one that has that turn.
 * @extends {LearningView<Listing | Conversation>}
 */
class ConversationsView extends LearningView {
  @state() accessor limit = 0;

  static styles = css`
    button.title { font-weight: 600; text-align: start; white-space: normal; }
    .turn { --gap: 6px; margin-inline-end: 8%; }
    .turn.own { margin-inline: 8% 0; background: var(--wash); }
    .turn[aria-current="true"] { border-color: var(--accent); }
  `;

  inputs = ["limit"];
  #hasScrolled = false;

  async load() {
    const { entryId: id, limit } = this;
    const conversation = id && (await this.request("conversations.read", { id, limit }));
    return conversation.ids ? conversation : this.request("conversations.show", { limit });
  }

  updated() {
    const wanted = this.renderRoot.querySelector(".turn[aria-current=true]");
    if (!wanted || this.#hasScrolled) return;
    this.#hasScrolled = true;
    wanted.scrollIntoView({ block: "center" });
  }

  /** @param {number} shown @param {number} total */
  #more(shown, total) {
    if (shown >= total) return nothing;
    return html`<button @click=${() => (this.limit = shown + MORE)}>${t("Show more")}</button>`;
  }

  /** @param {Listing} listing */
  #list({ conversations, total }) {
    const { host, space, revision } = this;
    const rows = conversations.map(
      ({ id, title, source, created, turns }) => html`<li>
        <button class="link title" dir="auto" @click=${() => this.go("conversations", id)}>${title}</button>
        <p class="meta">${when(created)} <span>${count(turns, "message", "messages")}</span> <span>${source}</span></p>
      </li>`,
    );
    const hint = t("Chats that you import, or that a site provides, appear here.");
    return html`${heading(
      t("Conversations"),
      t("Kept apart from your other entries. A search still finds their messages."),
      total ? this.linkTo("review", t("Find facts")) : nothing,
    )}
      <wamp-learning-hint .host=${host} .space=${space} .revision=${revision}></wamp-learning-hint>
      ${total ? html`<ul class="rows">${rows}</ul>` : emptyState("chat", t("No conversations"), hint)}
      ${this.#more(conversations.length, total)}`;
  }

  /** @param {Turn} turn @param {number} place */
  #turn({ id, role, text, created }, place) {
    const speaker = role === "user" ? t("You") : role === "assistant" ? t("Assistant") : role;
    return html`<li class="card stack turn ${role === "user" ? "own" : ""}"
      aria-current=${place > 0 && id === this.entryId}>
      <p class="meta">
        <strong>${speaker}</strong> <span class="spacer">${when(created)}</span>
        <button class="link" @click=${() => this.showEntry(id)}>${t("Open")}</button>
      </p>
      ${entryText(text)}
    </li>`;
  }

  /** @param {Conversation} conversation */
  #conversation({ title, ids, turns }) {
    const erase = html`<button class="danger" @click=${() => askIfSeveral(this, ids, () => forget(this, ids))}
      >${t("Forget conversation")}</button>`;
    return html`${backButton(t("All conversations"), () => this.go("conversations"))}
      ${heading(title, count(ids.length, "message", "messages"), erase)}
      <ol class="plain stack">
        ${byId(turns, (turn, place) => this.#turn(turn, place))}
      </ol>
      ${this.#more(turns.length, ids.length)}`;
  }

  render() {
    const { data } = this;
    return html`<div class="column">
      ${this.failure()}
      ${data && ("ids" in data ? this.#conversation(data) : this.#list(data))}
    </div>`;
  }
}

define("wamp-conversations-view", ConversationsView);
