// One suggestion in the review.

import { css, html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { choice, valued } from "../base.js";
import { count, when } from "../format.js";
import { t } from "../words.js";
import { topicName } from "./base.js";

/**
 * As wamp_py/app/routes/learning.py describes it.
 * @typedef {object} Suggestion
 * @property {string} id
 * @property {string} text
 * @property {string} topic
 * @property {number} created
 * @property {"rules" | "model" | "agent"} method
 * @property {number} times how many messages say it
 * @property {Array<{id: string | null, text: string, project: string | null}>} sources the last few
 * @property {{id: string, text: string} | null} rival the entry that it may replace
 *
 * @typedef {object} Actions
 * @property {() => void} accept adds it, and replaces nothing
 * @property {() => void} replace accepts it in place of its rival
 * @property {() => void} dismiss
 * @property {() => void} toggle selects it, or takes that back
 * @property {(text: string | undefined) => void} edit keeps a draft, or drops it
 * @property {(id: string) => void} showTurn
 */

export const suggestionStyles = css`
  .suggestion { --gap: 8px; }
  .suggestion[aria-busy="true"] { opacity: 0.5; }
  .suggestion .choice { font-weight: 600; }
  .suggestion .meta { flex-basis: 11em; }
  .relation.spacer { flex-basis: 10em; font-size: 0.87em; }
`;

/**
 * @param {Suggestion} suggestion
 * @param {{selected: boolean, busy: boolean, draft: string | undefined}} state
 * @param {Actions} actions
 */
export function drawSuggestion(suggestion, { selected, busy, draft }, actions) {
  const { id, text, topic, created, method, times, sources, rival } = suggestion;
  const isEditing = draft !== undefined;
  const methods = {
    rules: nothing,
    model: t("Written by the model"),
    agent: t("Written by an assistant"),
  };
  const editor = html`<textarea rows="2" aria-label=${t("The fact")} .value=${live(draft)} @input=${valued(actions.edit)}></textarea>`;
  return html`<li class="card stack suggestion" tabindex="0" data-id=${id} aria-label=${text} aria-busy=${busy}
    @keydown=${(/** @type {KeyboardEvent} */ event) => onKey(event, suggestion, actions)}>
    ${isEditing ? editor : choice(html`<bdi>${text}</bdi>`, { checked: selected, set: actions.toggle })}
    ${rival && offer(rival.text, actions)}
    ${sources.map((source) => quote(source, actions))}
    <div class="row">
      <p class="meta spacer">
        ${when(created)} <span>${topicName(topic)}</span>
        ${times > 1 ? html`<span>${count(times, "mention", "mentions")}</span>` : nothing}
        <span>${methods[method]}</span>
      </p>
      <span class="row">
        <button class="quiet" @click=${actions.dismiss}>${t("Dismiss")}</button>
        <button class="quiet" @click=${() => actions.edit(isEditing ? undefined : text)}
          >${isEditing ? t("Cancel") : t("Edit")}</button>
        <button @click=${actions.accept}>${rival ? t("Keep both") : t("Accept")}</button>
      </span>
    </div>
  </li>`;
}

/** @param {string} rival @param {Actions} actions */
function offer(rival, actions) {
  return html`<div class="row">
    <p class="relation spacer"><strong>${t("May replace:")}</strong> <bdi>${rival}</bdi></p>
    <button @click=${actions.replace}>${t("Replace")}</button>
  </div>`;
}

/** @param {Suggestion["sources"][number]} source @param {Actions} actions */
function quote({ id, text, project }, actions) {
  const link =
    id && html`<button class="link" @click=${() => actions.showTurn(id)}>${t("Source")}</button>`;
  const origin = project ? t("(in {project})", { project }) : (link ?? t("(said in Chat)"));
  return html`<blockquote class="muted small"><bdi>${text}</bdi> ${origin}</blockquote>`;
}

/** @param {KeyboardEvent} event @param {Suggestion} suggestion @param {Actions} actions */
function onKey(event, { text, rival }, actions) {
  const isShortcut = (event.ctrlKey || event.metaKey) && event.key !== "Enter";
  if (isShortcut || event.altKey || event.shiftKey) return;
  const row = /** @type {HTMLElement} */ (event.currentTarget);
  const focus = (/** @type {any} */ other) => other?.focus();
  /** @type {Record<string, () => void>} */
  const keys =
    event.target instanceof HTMLTextAreaElement
      ? { Enter: actions.accept, Escape: () => actions.edit(undefined) }
      : {
          a: actions.accept,
          d: actions.dismiss,
          e: () => actions.edit(text),
          r: () => rival && actions.replace(),
          x: actions.toggle,
          ArrowDown: () => focus(row.nextElementSibling),
          ArrowUp: () => focus(row.previousElementSibling),
        };
  if (!Object.hasOwn(keys, event.key)) return;
  event.preventDefault();
  event.stopPropagation();
  // A key that is held down must not decide on one suggestion after another.
  if (!event.repeat || event.key.startsWith("Arrow")) keys[event.key]();
}
