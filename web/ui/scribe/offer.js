// What a scribe with no model leaves to one press: saving the words, or replacing an entry.
import { html, nothing } from "lit";
import { gist, quoted } from "../markdown.js";
import { t } from "../words.js";

/**
 * As wamp_py/scribe/offers.py works it out.
 * @typedef {{text: string, is_saved: boolean, resembles: Array<{id: string, text: string}>}} Offer
 */

/** @param {Offer} offer @param {(replaces?: string) => void} save */
export function drawOffer({ text, is_saved, resembles }, save) {
  if (is_saved && !resembles.length) return nothing;
  const unsaved = html`<div class="row">
    <span class="spacer">${t("Not saved: {words}", { words: quoted(text) })}</span>
    <button type="button" @click=${() => save()}>${t("Save this")}</button>
  </div>`;
  const question = is_saved ? t("Does it replace an earlier entry?") : t("Or save it in place of:");
  const rows = resembles.map(
    (old) => html`<div class="row">
      <bdi class="spacer">${gist(old.text, 140)}</bdi>
      <button type="button" aria-label=${t("Replace {entry}", { entry: quoted(old.text) })}
        @click=${() => save(old.id)}>${t("Replace")}</button>
    </div>`,
  );
  return html`<div class="card stack offer">
    ${is_saved ? nothing : unsaved}
    ${rows.length ? html`<p class="muted small">${question}</p>${rows}` : nothing}
  </div>`;
}
