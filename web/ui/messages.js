import { css, html, nothing } from "lit";
import { icon } from "./icons.js";
import { t } from "./words.js";

/** @typedef {{code?: string, message: string, unanswered?: boolean}} Failure */

const NOTICE_ICONS = /** @type {const} */ ({
  info: "info",
  success: "check",
  warning: "warning",
  error: "warning",
});

/**
 * @param {keyof typeof NOTICE_ICONS} tone
 * @param {unknown} content
 * @param {unknown} [actions] buttons that answer the notice
 */
export function notice(tone, content, actions) {
  return html`<div class="notice ${tone}" role=${tone === "error" ? "alert" : "status"}>
    ${icon(NOTICE_ICONS[tone])}
    <div class="notice-body">
      <div class="notice-text">${content}</div>
      ${actions ? html`<div class="row">${actions}</div>` : nothing}
    </div>
  </div>`;
}

/**
 * A failure in words, or nothing when there is none. Its code is for programs.
 * @param {Failure | null | undefined} error
 * @param {() => unknown} [retry]
 */
export function errorNotice(error, retry) {
  if (!error) return nothing;
  return notice(
    "error",
    t(error.message),
    retry && html`<button type="button" @click=${retry}>${t("Try again")}</button>`,
  );
}

/**
 * @param {import("./icons.js").IconName} name
 * @param {string} title
 * @param {unknown} hint
 */
export function emptyState(name, title, hint) {
  return html`<div class="empty">
    <span class="empty-icon">${icon(name)}</span>
    <p class="empty-title">${title}</p>
    <p class="muted">${hint}</p>
  </div>`;
}

export const messageStyles = css`
  .notice {
    --tone: var(--accent);
    display: flex;
    gap: 10px;
    padding: 10px 12px;
    border: 1px solid color-mix(in srgb, var(--tone) 22%, transparent);
    border-radius: var(--radius);
    background: color-mix(in srgb, var(--tone) 7%, var(--surface));
    font-size: 0.93em;
  }
  .notice.warning { --tone: var(--warning); }
  .notice.error { --tone: var(--danger); }
  .notice > .icon {
    margin-top: calc(0.18em + 4px);
    color: var(--tone);
  }
  .notice-body {
    display: flex;
    flex: 1;
    flex-wrap: wrap;
    align-items: center;
    gap: 4px 12px;
    min-width: 0;
  }
  .notice-text {
    flex: 1 1 18em;
    min-width: 0;
    padding: 4px 0;
  }
  .notice button:not(.link) {
    min-height: 30px;
  }

  .empty {
    display: grid;
    justify-items: center;
    gap: 4px;
    max-width: 26em;
    margin: 0 auto;
    padding: 48px 16px;
    text-align: center;
    text-wrap: balance;
  }
  .empty-icon {
    display: grid;
    place-items: center;
    width: 48px;
    height: 48px;
    margin-bottom: 10px;
    border-radius: 50%;
    background: var(--accent-wash);
    color: var(--accent);
    font-size: 19px;
  }
  .empty-title {
    font: 600 1.2em / 1.3 var(--heading-font);
  }
`;
