// What the review still has to ask about once a suggestion or its source has gone.

import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { valued } from "../base.js";
import { askIfSeveral, forget } from "../codex/forget.js";
import { quoted } from "../markdown.js";
import { titled } from "../view.js";
import { t } from "../words.js";

/** @typedef {{id: string, text: string}} Item */

/**
 * Accepted facts whose source has been erased.
 * @param {import("../base.js").WampElement} view
 * @param {Item[]} facts
 */
export function drawOrphans(view, facts) {
  const keep = (/** @type {string[]} */ ids) => view.change("learning.keep", { ids });
  const all = facts.map(({ id }) => id);
  const forAll = html`<span class="row">
    <button @click=${() => keep(all)}>${t("Keep all")}</button>
    <button class="danger" @click=${() => askIfSeveral(view, all, () => forget(view, all))}>${t("Forget all")}</button>
  </span>`;
  const rows = facts.map(
    ({ id, text }) => html`<li class="row">
      <span class="spacer" dir="auto">${text}</span>
      <span class="row">
        <button aria-description=${text} @click=${() => keep([id])}>${t("Keep")}</button>
        <button class="danger" aria-description=${text} @click=${() => forget(view, [id], text)}
          >${t("Forget")}</button>
      </span>
    </li>`,
  );
  return section(t("Learnt from what you erased"), rows, facts.length > 1 ? forAll : nothing);
}

/**
 * What the person was typing over suggestions that another tab or device has settled.
 * @param {import("../base.js").WampElement} view
 * @param {Item[]} edits
 * @param {(id: string, text?: string) => void} keepDraft drops it if there is no text
 */
export function drawUnsavedEdits(view, edits, keepDraft) {
  /** @param {Item} edit */
  async function save({ id, text }) {
    const added = t("Entry added: {entry}", { entry: quoted(text) });
    if (await view.change("entries.add", { text, tags: "about-me" }, added)) keepDraft(id);
  }
  const rows = edits.map(
    (edit) => html`<li class="row end">
      <textarea rows="2" aria-label=${t("The fact")} .value=${live(edit.text)}
        @input=${valued((text) => keepDraft(edit.id, text))}></textarea>
      <button class="quiet" @click=${() => keepDraft(edit.id)}>${t("Discard")}</button>
      <button @click=${() => save(edit)}>${t("Save as a new entry")}</button>
    </li>`,
  );
  return section(t("Settled elsewhere while you were editing"), rows);
}

/** @param {string} title @param {unknown[]} rows @param {unknown} [forAll] */
function section(title, rows, forAll = nothing) {
  if (!rows.length) return nothing;
  return titled(title, html`<ul class="rows">${rows}</ul>`, forAll);
}
