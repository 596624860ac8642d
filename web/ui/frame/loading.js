import { css, html, nothing } from "lit";
import { define, errorNotice, state, WampElement } from "../base.js";
import { size } from "../format.js";
import { filled, t } from "../words.js";

/** @typedef {import("../../shim/host.js").Progress} Progress */

/**
 * A bar of the bytes that have arrived; once all have, it shows that work goes on.
 * @param {string} label
 * @param {Progress | undefined} progress
 */
export function downloadBar(label, progress) {
  const arriving = progress && progress.loaded < progress.total;
  return html`<progress
    aria-label=${label}
    value=${arriving ? progress.loaded / progress.total : nothing}
  ></progress>`;
}

/** @param {Progress | undefined} progress */
export function downloaded(progress) {
  if (!progress || progress.loaded >= progress.total) return "";
  return t("{loaded} of {total}", { loaded: size(progress.loaded), total: size(progress.total) });
}

/** What shows until the store is open: the engine's download, or why it did not start. */
class Loading extends WampElement {
  /** @type {Progress | undefined} */
  @state() accessor progress;
  retry = () => {};

  static styles = css`
    :host {
      display: grid;
      place-items: center;
      padding: 24px 24px 12vh;
    }
    .stack {
      width: min(100%, 360px);
      text-align: center;
    }
    .notice { text-align: start; }
    h2 { font-size: 1.3em; }
    .small { font-variant-numeric: tabular-nums; }
  `;

  connectedCallback() {
    super.connectedCallback();
    this.listen("progress", (/** @type {Progress} */ progress) => {
      if (progress.phase === "engine") this.progress = progress;
    });
  }

  render() {
    if (this.error) {
      return html`<div class="stack">
        <h2>${t("Your memory could not be opened")}</h2>
        ${errorNotice(this.error, this.retry)}
        <details class="muted small" ?hidden=${!this.error.code}>
          <summary>${t("For the site's owner")}</summary>
          ${filled(t("The error's code is {code}."), { code: html`<code>${this.error.code}</code>` })}
        </details>
      </div>`;
    }
    const amount = downloaded(this.progress);
    return html`<div class="stack">
      <h2>${t("Opening your memory")}</h2>
      ${downloadBar(t("Loading the engine"), this.progress)}
      <p class="muted small">${amount ? t("Loading the engine, {amount}", { amount }) : t("Starting the engine")}</p>
    </div>`;
  }
}

define("wamp-loading", Loading);
