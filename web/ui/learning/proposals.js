// What agents propose in Review: standing wishes, and facts about the person that a project holds.
import { html } from "lit";
import { repeat } from "lit/directives/repeat.js";
import { when, writer } from "../format.js";
import { gist } from "../markdown.js";
import { t } from "../words.js";

/**
 * @typedef {import("../codex/card.js").Entry & {space: string, project: string | false}} Proposal
 * @typedef {import("../base.js").WampElement} Element
 */

/** @param {Element} view @param {Proposal[]} wishes */
export const drawWishes = (view, wishes) =>
  draw(view, wishes, "proposals.wish", t("Keep as a note"), t("Have assistants follow it"));

/** @param {Element} view @param {Proposal[]} facts */
export const drawFacts = (view, facts) =>
  draw(view, facts, "proposals.fact", t("Keep in the project"), t("Tell every project"));

/**
 * The text is shown as it is stored, since Markdown could hide a part of what is approved. A row
 * is keyed by it, so that a press which began on one wording cannot end on another.
 * @param {Element} view @param {Proposal[]} proposals @param {string} method @param {string} no @param {string} yes
 */
function draw(view, proposals, method, no, yes) {
  /** @param {Proposal} proposal */
  const row = (proposal) => {
    const { id, space, project, text, created } = proposal;
    /** @param {boolean} answer */
    const decide = (answer) => (/** @type {MouseEvent} */ event) => {
      const isPress = event.isTrusted && event.detail < 2;
      if (isPress) view.change(method, { id, space, text, yes: answer });
    };
    const about = gist(text, 60);
    return html`<li class="stack">
      <p class="prose" dir="auto">${text}</p>
      <p class="meta">${when(created)} ${writer(proposal)} <bdi>${project || ""}</bdi></p>
      <div class="row end">
        <button class="quiet" aria-description=${about} @click=${decide(false)}>${no}</button>
        <button aria-description=${about} @click=${decide(true)}>${yes}</button>
      </div>
    </li>`;
  };
  return repeat(proposals, ({ id, text }) => id + text, row);
}
