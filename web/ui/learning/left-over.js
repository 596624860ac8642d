// What the review still has to ask about once a suggestion or its source has gone.
import { html, nothing } from "lit";
import { forget } from "../codex/forget.js";
import { quoted } from "../markdown.js";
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
    <button class="danger" @click=${() => forget(view, all)}>${t("Forget all")}</button>
  </span>`;
  return section(
    t("Learnt from what you erased"),
    facts,
    ({ id, text }) => html`
      <button aria-description=${text} @click=${() => keep([id])}>${t("Keep")}</button>
      <button class="danger" aria-description=${text} @click=${() => forget(view, [id], text)}
        >${t("Forget")}</button>`,
    facts.length > 1 ? forAll : nothing,
  );
}

/**
 * What the person was typing over suggestions that another tab or device has settled.
 * @param {import("../base.js").WampElement} view
 * @param {Item[]} edits
 * @param {(id: string) => void} discard
 */
export function drawUnsavedEdits(view, edits, discard) {
  /** @param {Item} edit */
  async function save({ id, text }) {
    const added = t("Entry added: {entry}", { entry: quoted(text) });
    if (await view.change("entries.add", { text, tags: "about-me" }, added)) discard(id);
  }
  return section(
    t("Settled elsewhere while you were editing"),
    edits,
    (edit) => html`
      <button class="quiet" aria-description=${edit.text} @click=${() => discard(edit.id)}
        >${t("Discard")}</button>
      <button aria-description=${edit.text} @click=${() => save(edit)}
        >${t("Save as a new entry")}</button>`,
  );
}

/**
 * @param {string} title
 * @param {Item[]} items
 * @param {(item: Item) => unknown} buttons
 * @param {unknown} [forAll]
 */
function section(title, items, buttons, forAll = nothing) {
  if (!items.length) return nothing;
  const rows = items.map(
    (item) => html`<li class="row">
      <span class="spacer" dir="auto">${item.text}</span> <span class="row">${buttons(item)}</span>
    </li>`,
  );
  return html`<section class="card stack" aria-label=${title}>
    <div class="row"><h3 class="spacer">${title}</h3>${forAll}</div>
    <ul class="rows">${rows}</ul>
  </section>`;
}
