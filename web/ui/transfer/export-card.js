import { html, nothing } from "lit";
import { define, errorNotice, icon, notice, state, WampElement } from "../base.js";
import { download } from "../download.js";
import { count, when } from "../format.js";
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

class ExportCard extends WampElement {
  /** Undefined until it is known. @type {number | null | undefined} */
  @state() accessor lastBackup;
  /** @type {{name: string, entries: number, damaged: number} | undefined} */
  @state() accessor saved;

  connectedCallback() {
    super.connectedCallback();
    for (const event of ["backup", "reset", "resumed"]) this.listen(event, () => this.#load());
    this.#load();
  }

  async #load() {
    this.lastBackup = (await this.tryRequest("transfer.overview"))?.lastBackup;
  }

  /** @param {SubmitEvent} event */
  async #export(event) {
    event.preventDefault();
    const form = new FormData(/** @type {HTMLFormElement} */ (event.target));
    const params = { format: form.get("format"), space: form.has("alone") ? this.space : null };
    this.busy = true;
    this.saved = undefined;
    const file = await this.tryRequest("transfer.export_file", params);
    this.busy = false;
    if (!file) return;
    download(new Blob([file.blob], { type: file.type }), file.name);
    this.saved = { name: file.name, entries: file.entries, damaged: file.damaged };
  }

  render() {
    return html`<form class="card stack" aria-labelledby="title" @submit=${this.#export}>
      <div>
        <h3 id="title">${t("Export")}</h3>
        <p class="muted small">${this.#lastBackup()}</p>
      </div>
      <fieldset class="stack">
        <legend class="visually-hidden">${t("Format")}</legend>
        ${formats().map(
          ([value, name, purpose], index) => html`<label class="choice">
            <input type="radio" name="format" value=${value} ?checked=${index === 0} />
            <span>${name}<br /><span class="muted small">${purpose}</span></span>
          </label>`,
        )}
      </fieldset>
      <div class="row">
        <label class="choice spacer"><input type="checkbox" name="alone" /> ${t("Only this space")}</label>
        <button class="primary" ?disabled=${this.busy}>${icon("download")} ${t("Export")}</button>
      </div>
      ${this.busy ? html`<progress aria-label=${t("Exporting")}></progress>` : nothing}
      ${errorNotice(this.error)} ${this.#outcome()}
    </form>`;
  }

  #lastBackup() {
    if (this.lastBackup === undefined) return "\u00a0";
    return this.lastBackup
      ? filled(t("Last backup: {time}"), { time: when(this.lastBackup) })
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
