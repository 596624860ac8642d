import { css, html, nothing } from "lit";
import { byline, hashTags, when } from "../format.js";
import { filled, t } from "../words.js";

/**
 * @typedef {object} Change How a version came about.
 * @property {string[]} changed the parts that changed, or why the version is there
 * @property {string} changed_by
 * @property {boolean} was_replaced even if the newer entry has since been forgotten
 */
/** @typedef {import("../codex/card.js").Entry & Change} Version */
/** @typedef {Version & {revision: string, merged: boolean}} Revision */

/** @param {Version} version @param {string} part */
function changeOf({ pinned, was_replaced }, part) {
  if (part === "text") return t("Reworded");
  if (part === "tags") return t("Retagged");
  if (part === "created") return t("Date changed");
  if (part === "pinned") return pinned ? t("Pinned") : t("Unpinned");
  if (part === "successor") return was_replaced ? t("Replaced") : t("Made current again");
  return t("Details changed");
}

/** @param {Version} version */
function whatHappened(version) {
  const { changed } = version;
  if (changed.includes("set_aside")) return t("Typed");
  if (changed.includes("merged_duplicate")) return t("Merged with a duplicate");
  if (changed.includes("blended")) return t("Combined with another copy");
  if (!changed.length) return version.version === 1 ? t("Added") : t("Changed");
  return [...new Set(changed.map((part) => changeOf(version, part)))].join(", ");
}

/** What happened and who did it; and who wrote the words, if someone else did. @param {Version} version */
function account(version) {
  const { author, editor = author, client, changed_by: by } = version;
  const isWriter = by === editor;
  const done = filled(t("{what} by {who}"), {
    what: whatHappened(version),
    who: byline(by, isWriter ? client : undefined),
  });
  const wording = filled(t("Wording by {who}"), { who: byline(editor, client) });
  return html`<p class="meta"><span>${done}</span> ${isWriter ? nothing : html`<span>${wording}</span>`}</p>`;
}

/** @param {Revision} revision */
function titleOf({ merged, changed, version }) {
  if (changed.includes("set_aside")) return t("Discarded edit");
  return merged ? t("Merged duplicate") : t("Version {version}", { version });
}

/** @param {string} title @param {Version} version @param {unknown} [action] */
function heading(title, version, action) {
  return html`<div class="row">
      <p class="meta spacer"><strong>${title}</strong> ${when(version.updated)}</p>
      ${action}
    </div>
    ${account(version)}`;
}

/** @param {import("../base.js").WampElement} view @param {Revision} earlier */
function drawRevision(view, earlier) {
  const { id, revision, text, tags } = earlier;
  const title = titleOf(earlier);
  const done = t("{version} restored", { version: title });
  const restore = html`<button
    aria-label=${t("Restore {version}", { version: title.toLowerCase() })}
    @click=${() => view.change("history.restore", { id, revision }, done)}
  >${t("Restore")}</button>`;
  return html`<li class="stack">
    ${heading(title, earlier, restore)}
    <p class="prose" dir="auto">${text}</p>
    <p class="meta">${hashTags(tags)}</p>
  </li>`;
}

/**
 * An entry's versions, newest first.
 * @param {import("../base.js").WampElement} view @param {Version} entry @param {Revision[]} revisions
 * @param {() => unknown} [showMore] if there are earlier ones
 */
export function drawHistory(view, entry, revisions, showMore) {
  return html`<section class="stack" aria-labelledby="history">
    <h3 id="history" tabindex="-1">${t("History")}</h3>
    <ol class="plain history">
      <li class="stack">${heading(t("Version {version}, current", { version: entry.version }), entry)}
        ${entry.was_replaced && !entry.superseded_by ? html`<p class="meta">${t("Current again, since the entry that replaced it was forgotten.")}</p>` : nothing}
      </li>
      ${revisions.map((revision) => drawRevision(view, revision))}
    </ol>
    ${showMore && html`<p><button @click=${showMore}>${t("Show earlier versions")}</button></p>`}
  </section>`;
}

export const historyStyles = css`
  .history li {
    --gap: 4px;
    position: relative;
    margin-left: 5px;
    padding: 0 0 24px 20px;
    border-left: 1px solid var(--line-strong);
  }
  .history li:last-child { border-color: transparent; }
  .history li::before {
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
  .history li:first-child::before {
    border-color: var(--accent);
    background: var(--accent);
  }
  .history li .row { flex-wrap: nowrap; min-height: 34px; margin: -12px 0 -6px; }
  .history { margin-top: 8px; }
  .history strong { color: var(--text); }
`;
