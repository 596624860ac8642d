import { html, nothing } from "lit";
import { define, errorNotice, icon, notice, state, WampElement } from "../base.js";
import { count, size } from "../format.js";
import { leaveSample } from "../frame/sample.js";
import { savedDrafts } from "../saved-drafts.js";
import { t } from "../words.js";
import {
  dateQuestion,
  fileOptions,
  goneOptions,
  mergeOptions,
  optionStyles,
  readingOptions,
} from "./options.js";
import { picker, pickerStyles } from "./picker.js";
import { counts, destination, remarks, reportStyles, sample } from "./report.js";

/** @typedef {import("./report.js").Report} Report */
/** @typedef {{job: string, phase: keyof ReturnType<typeof phases>, done?: number, entries?: number}} Progress */

const phases = () => ({
  waiting: t("Waiting for another import"),
  checking: t("Checking the file"),
  comparing: t("Comparing it with what is here"),
  importing: t("Importing"),
  removing: t("Taking back what was imported"),
});

/** From a file to its preview, then progress, then the report. */
class ImportCard extends WampElement {
  /** @type {File | null} */
  @state() accessor file = null;
  /** @type {import("./options.js").Options} */
  @state() accessor options = {};
  /** @type {Report | null} */
  @state() accessor report = null;
  /** @type {Progress | null} */
  @state() accessor progress = null;
  @state() accessor finished = false;
  @state() accessor message = "";
  @state() accessor dragging = false;

  static styles = [pickerStyles, reportStyles, optionStyles];

  #importing = false;
  /** The file that was made of the pasted list. @type {File | undefined} */
  #pasted;
  /** Those of every preview of this file, so that any can be taken back. @type {import("./options.js").Choices} */
  #choices = {};

  connectedCallback() {
    super.connectedCallback();
    this.listen("transfer", (/** @type {Progress} */ progress) => {
      if (progress.job === this.progress?.job) this.progress = progress;
    });
    this.listen("imports", ({ undone }) => {
      if (undone && undone === this.report?.batch) this.#startOver(t("The import was undone."));
    });
    this.listen("reset", () => this.#startOver());
    this.listen("resumed", () => this.requestUpdate());
  }

  /** @param {import("lit").PropertyValues} changed */
  updated(changed) {
    // The counts are for the space that the file would go into.
    if (changed.get("space") && this.file && !this.finished && !this.#importing) this.#preview();
  }

  /** @param {File} file */
  async takeFile(file) {
    if (this.#importing) return;
    this.#startOver();
    leaveSample(this.host); // A newcomer's first import is no part of the sample.
    this.file = file;
    this.focusOn("h3");
    await this.#preview();
  }

  #startOver(message = "") {
    if (!this.#importing) this.#cancel();
    Object.assign(this, { file: null, report: null, progress: null, error: null, options: {} });
    this.#choices = {};
    this.finished = false;
    this.message = message;
  }

  /** The pasted list is a draft until it has been imported. Like a file, it can go to any space. */
  get #list() {
    const drafts = savedDrafts(this.host);
    const text = () => drafts.get("", "import") ?? "";
    return {
      text: text(),
      keep: (/** @type {string} */ typed) => drafts.set("", "import", typed),
      preview: () => {
        this.#pasted = new File([text()], t("Pasted text"));
        this.takeFile(this.#pasted);
      },
    };
  }

  /** @type {import("./options.js").Change} */
  #change = (options) => {
    this.options = { ...this.options, ...options };
    this.#preview();
  };

  async #preview() {
    this.#cancel();
    await this.#run("transfer.preview");
  }

  async #import() {
    this.focusOn("h3");
    const isPasted = this.file === this.#pasted;
    this.#importing = true;
    await this.#run("transfer.import_file");
    this.#importing = false;
    if (isPasted && this.finished) this.#list.keep("");
    if (this.finished) await this.#leaveEmptySpace();
  }

  /** A backup whose entries all went to other spaces must not look as if it brought nothing. */
  async #leaveEmptySpace() {
    const into = this.report?.into?.map(({ id }) => id) ?? [];
    if (!into.length || into.includes(this.space)) return;
    const { isEmpty } = await this.request("transfer.overview").catch(() => ({}));
    if (isEmpty) this.host.space = into[0];
  }

  /** A job that a newer one has replaced is ignored. @param {string} method */
  async #run(method) {
    const job = `${this.host.tab}-${performance.now()}`;
    this.error = null;
    this.message = "";
    this.progress = { job, phase: "checking" };
    const context = { space: this.space, blob: this.file ?? undefined };
    const result = await this.host
      .request(method, { maskSecrets: "auto", ...this.options, job }, context)
      .catch((error) => ({ ok: false, error }));
    if (this.progress?.job !== job) return;
    this.progress = null;
    this.finished = this.#importing && result.ok;
    this.report = result.ok ? result : null;
    for (const choice of result.choices ?? [])
      Object.assign(this.#choices, { [choice.option]: choice });
    if (result.error?.code === "CANCELLED") this.#startOver(t("Cancelled. Nothing was imported."));
    else if (!result.ok) this.error = result.error;
  }

  #cancel() {
    const job = this.progress?.job;
    // If the engine cannot be reached, the job's own request says so.
    if (job) this.request("transfer.cancel", { job }).catch(() => {});
  }

  /** The app takes the drop, as it does in any view. @param {DragEvent} event */
  #drag({ type, dataTransfer }) {
    this.dragging = type === "dragover" && Boolean(dataTransfer?.types.includes("Files"));
  }

  /** @param {Promise<File>} file */
  takeDropped(file) {
    this.attempt(async () => this.takeFile(await file));
  }

  render() {
    const { file } = this;
    return html`<section
      class="card stack ${this.dragging ? "dragging" : ""}"
      aria-labelledby="title"
      @dragover=${this.#drag}
      @dragleave=${this.#drag}
      @drop=${this.#drag}
    >
      <h3 id="title" tabindex="-1">${t("Import")}</h3>
      ${this.message ? notice("info", this.message) : nothing}
      ${file ? nothing : errorNotice(this.error)}
      ${file ? this.#chosen(file) : picker((chosen) => this.takeFile(chosen), this.#list)}
    </section>`;
  }

  /** @param {File} file */
  #chosen(file) {
    const { report } = this;
    return html`<p>
        ${icon("file")} <strong><bdi>${file.name}</bdi></strong>
        <span class="muted small">${size(Math.max(file.size, 1000))}${report ? ` · ${report.format}` : ""}</span>
      </p>
      ${this.#step()}`;
  }

  #step() {
    const { report, progress } = this;
    if (progress && (this.#importing || !report)) return this.#progressStep(progress);
    return report && this.finished ? this.#reportStep(report) : this.#previewStep();
  }

  /** @param {Progress} progress */
  #progressStep({ phase, done, entries }) {
    return html`<progress aria-label=${phases()[phase]} max="1" value=${done ?? nothing}></progress>
      <div class="row">
        <p class="spacer muted">
          <span role="status">${phases()[phase]}…</span> ${entries ? count(entries) : nothing}
        </p>
        <button ?disabled=${phase === "removing"} @click=${this.#cancel}>${t("Cancel")}</button>
      </div>`;
  }

  #previewStep() {
    const { report, error, options } = this;
    const ambiguous = error?.code === "AMBIGUOUS_DATES";
    const preview = report && [
      sample(report.sample, t("Sample")),
      remarks(report),
      mergeOptions(report, options, this.#change),
    ];
    return html`${ambiguous ? notice("warning", error.message, dateQuestion(this.#change)) : errorNotice(error)}
      ${report ? html`${destination(report)} ${counts(report)} ${goneOptions(report, options, this.#change)}` : nothing}
      ${fileOptions(this.#choices, options, this.#change)}
      ${preview}
      ${report?.isBackup ? nothing : readingOptions(this.#choices, options, this.#change, report?.source)}
      ${this.progress ? html`<progress aria-label=${phases().checking}></progress>` : nothing}
      <div class="row">
        ${report ? this.#importButton(report) : nothing}
        <button @click=${this.#close}>${report ? t("Cancel") : t("Choose another file")}</button>
      </div>`;
  }

  /** @param {Report} report */
  #importButton(report) {
    const what = report.imported ? count(report.imported) : t("this file");
    let label = this.options.replace
      ? t("Replace with {what}", { what })
      : t("Import {what}", { what });
    if (!report.imported && report.gone && this.options.binGone) {
      label = t("Move {what} to the bin", { what: count(report.removed) });
    }
    if (!report.changes) label = t("Nothing new to import");
    return html`<button
      class="primary ${this.options.replace ? "danger" : ""}"
      ?disabled=${!report.changes || Boolean(this.progress)}
      @click=${this.#import}
    >${label}</button>`;
  }

  /** @param {Report} report */
  #reportStep(report) {
    const review = this.linkTo("review", t("Review what these chats say about you"), "primary");
    return html`${notice(
      "success",
      t("Imported {entries}. Search finds words at once, and meaning shortly.", {
        entries: count(report.imported),
      }),
    )}
      ${destination(report)} ${counts(report)} ${remarks(report)}
      <div class="row">
        ${report.turns ? review : nothing}
        <button @click=${this.#close}>${t("Done")}</button>
      </div>`;
  }

  #close() {
    this.#startOver();
    this.focusOn("h3");
  }
}

define("wamp-import-card", ImportCard);
