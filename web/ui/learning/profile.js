import { css, html, nothing } from "lit";
import { define, emptyState } from "../base.js";
import { when } from "../format.js";
import { heading, titled } from "../view.js";
import { t } from "../words.js";
import { LearningView, topicName } from "./base.js";
import "./hint.js";

/** @typedef {{id: string, text: string, created: number, turn: string | null}} Fact */
/** @typedef {{groups: Record<string, Fact[]>}} Profile */

/**
 * The current facts about the person, by topic.
 * @extends {LearningView<Profile>}
 */
class ProfileView extends LearningView {
  static styles = css`
    section { --gap: 4px; }
    li { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0 12px; padding: 4px 0; }
  `;

  load() {
    return this.request("learning.profile");
  }

  /** @param {Fact} fact */
  #fact({ id, text, created, turn }) {
    const source =
      turn &&
      html`<button class="link" aria-description=${text} @click=${() => this.showTurn(turn)}
        >${t("Source")}</button>`;
    return html`<li>
      <span class="grow">
        <button class="link text" dir="auto" @click=${() => this.showEntry(id)}>${text}</button>
      </span>
      <span class="meta">${source} ${when(created)}</span>
    </li>`;
  }

  /** @param {Record<string, Fact[]>} groups */
  #groups(groups) {
    if (!Object.keys(groups).length) {
      const hint = t(
        "Facts that you accept appear here, and so does any entry that you tag {tag}.",
        {
          tag: "about-me",
        },
      );
      return emptyState("person", t("No facts about you yet"), hint);
    }
    return Object.entries(groups).map(([topic, facts]) =>
      titled(
        topicName(topic),
        html`<ul class="plain">${facts.map((fact) => this.#fact(fact))}</ul>`,
      ),
    );
  }

  render() {
    const { host, space, revision, data } = this;
    return html`<div class="column">
      ${heading(
        t("Profile"),
        t("What is known about you now. Assistants get it when they begin a conversation."),
        this.linkTo("review", t("Find facts")),
      )}
      <wamp-learning-hint .host=${host} .space=${space} .revision=${revision}></wamp-learning-hint>
      ${this.failure()} ${data ? this.#groups(data.groups) : nothing}
    </div>`;
  }
}

define("wamp-profile-view", ProfileView);
