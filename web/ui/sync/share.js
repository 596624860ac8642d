import { css, html, nothing } from "lit";
import { encode } from "uqr";
import { define, errorNotice, notice } from "../base.js";
import { download } from "../download.js";
import { View } from "../view.js";
import { t } from "../words.js";
import { isSites } from "./trust.js";

const MOST_QR_BYTES = 2900;

/** Dark on light in either theme, since not every camera reads the reverse. @param {string} text */
function qrCode(text) {
  if (text.length > MOST_QR_BYTES) return nothing;
  const { data, size } = encode(text, { border: 4 });
  const squares = data.flatMap((row, y) =>
    row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : "")),
  );
  return html`<svg class="qr" role="img" aria-label=${t("QR code of the link")} viewBox="0 0 ${size} ${size}">
    <path d=${squares.join("")}></path>
  </svg>`;
}

/** @typedef {{link: string}} Shared */

/**
 * The link, for another device or for safekeeping.
 * @extends {View<Shared>}
 */
class SyncShare extends View {
  static styles = css`
    .sides { align-items: start; gap: 16px; }
    .sides > .stack { flex: 1 1 16em; min-width: 0; }
    .qr { width: 240px; border-radius: var(--small-radius); background: #fff; fill: #000; shape-rendering: crispEdges; }
  `;

  /** The address of the extension or the hub opens nothing on another device. */
  load() {
    return this.request("sync.link", { page: isSites(this.host) ? this.host.base : "" });
  }

  /** @param {string} link */
  #copy(link) {
    this.attempt(async () => {
      await navigator.clipboard.writeText(link);
      this.toast(t("Link copied"));
    });
  }

  /** @param {string} link */
  #save(link) {
    const about = t(
      "This is the recovery code of your synced memory. Keep it secret. To get the memory back, paste it under Sync in Settings, or give it to wamp-py sync join.",
    );
    const code = new Blob([`${about}\n\n${link}\n`], { type: "text/plain" });
    download(code, "memory-recovery-code.txt");
  }

  render() {
    const link = this.data?.link;
    if (!link) return errorNotice(this.error, this.reload);
    return html`<div class="row sides">
      ${qrCode(link)}
      <div class="stack">
        <p class="small">
          ${
            isSites(this.host)
              ? t(
                  "Scan the code or open the link on the other device, or paste it under Sync there.",
                )
              : t("Paste the link under Sync on the other device.")
          }
        </p>
        <label class="field">
          ${t("Sync link")}
          <input readonly .value=${link} @focus=${(/** @type {any} */ event) => event.target.select()} />
        </label>
        <div class="row">
          <button @click=${() => this.#copy(link)}>${t("Copy link")}</button>
          <button @click=${() => this.#save(link)}>${t("Save recovery code")}</button>
        </div>
        ${errorNotice(this.error)}
        ${notice("warning", t("Whoever has this link can read, change and erase your memory. If you lose it and all your devices, nobody can read what is stored."))}
      </div>
    </div>`;
  }
}

define("wamp-sync-share", SyncShare);
