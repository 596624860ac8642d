// What the list of entries says about a search, beyond the entries themselves.
import { html, nothing } from "lit";
import { notice } from "../base.js";
import { t } from "../words.js";

/** @typedef {import("../codex/card.js").Entry} Entry */

const MOST_NAMES = 3;

/**
 * Links to the pages of names in the query, and a word when no entry matches well.
 * @param {import("../base.js").WampElement} element
 * @param {{entries: Entry[], names?: string[]}} listing
 */
export function matchesNotes(element, { entries, names = [] }) {
  const links = (element.offers("names") ? names.slice(0, MOST_NAMES) : []).map(
    (name) => html`<button class="link" @click=${() => element.go("names", name)}>
      ${t("Everything about {name}", { name })}
    </button>`,
  );
  const onlyWeak = t("Only weak matches. These may have nothing to do with what you asked.");
  return html`${links.length ? html`<p class="row small">${links}</p>` : nothing}
    ${entries[0]?.weak ? notice("info", onlyWeak) : nothing}`;
}

/** A heading before the first weak match that follows good ones. @param {Entry[]} entries @param {Entry} entry */
export function weakDivider(entries, entry) {
  if (!entry.weak || entries[0].weak || entries.find(({ weak }) => weak) !== entry) return nothing;
  return html`<h3 class="weak muted">${t("Weaker matches")}</h3>`;
}
