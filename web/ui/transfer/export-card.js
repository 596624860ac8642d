import { html, nothing } from "lit";
import { choice, define, errorNotice, icon, notice, state, submitted } from "../base.js";
import { download } from "../download.js";
import { count, when } from "../format.js";
import { View } from "../view.js";
import { filled, t } from "../words.js";

const formats = () => [
  [
    "wamp",
    t("Backup"),
    t("Everything, with history and relations. Import it here or on another device."),
  ],
  ["markdown", t("Markdown"), t("The entries, to read.")],
  ["csv", "CSV", t("The entries, for a spreadsheet.")],
];

/** @typedef {{lastBackup: number | null}} Overview */

/** @extends {View<Overview>} */
class ExportCard extends View {
  /** @type {{name: string, entries: number, damaged: number} | undefined} */
  @state() accessor saved;

  reloadsOn = ["backup", "reset", "resumed"];

  load() {
    return this.request("transfer.overview");
  }

  /** @param {Record<string, string>} values */
  async #export({ format, alone }) {
    const params = { format, space: alone ? this.space : null };
    this.saved = undefined;
    const file = await this.whileBusy(() => this.tryRequest("transfer.export_file", params));
    if (!file) return;
    download(new Blob([file.blob], { type: file.type }), file.name);
    this.saved = { name: file.name, entries: file.entries, damaged: file.damaged };
  }

  render() {
    return html`<form class="card stack" aria-labelledby="title" @submit=${submitted(this.#export)}>
      <div>
        <h3 id="title">${t("Export")}</h3>
        <p class="muted small">${this.#lastBackup()}</p>
      </div>
      <fieldset class="stack">
        <legend class="visually-hidden">${t("Format")}</legend>
        ${formats().map(([value, name, hint], index) => choice(name, { type: "radio", name: "format", value, hint, checked: !index }))}
      </fieldset>
      <div class="row">
        <div class="spacer">${choice(t("Only this space"), { name: "alone" })}</div>
        <button class="primary" ?disabled=${this.busy}>${icon("download")} ${t("Export")}</button>
      </div>
      ${this.busy ? html`<progress aria-label=${t("Exporting")}></progress>` : nothing}
      ${errorNotice(this.error)} ${this.#outcome()}
    </form>`;
  }

  #lastBackup() {
    if (!this.data) return "\u00a0";
    return this.data.lastBackup
      ? filled(t("Last backup: {time}"), { time: when(this.data.lastBackup) })
      : t("Last backup: never");
  }

  #outcome() {
    if (!this.saved) return nothing;
    const { name, entries, damaged } = this.saved;
    const written = t("{entries} written to {file}.", { entries: count(entries), file: name });
    if (!damaged) return notice("success", written);
    const lost = count(damaged, "damaged record was", "damaged records were");
    return notice("warning", `${written} ${t("{records} left out.", { records: lost })}`);
  }
}

define("wamp-export-card", ExportCard);
