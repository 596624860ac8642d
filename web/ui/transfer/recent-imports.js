import { css, html, nothing } from "lit";
import { define, errorNotice, notice, state, WampElement } from "../base.js";
import { count, when } from "../format.js";
import { filled, t } from "../words.js";

/** @typedef {{batch: string, name: string, format: string, at: number, imported: number, state: string}} Batch */

/** The imports that can be undone, and any that is still running, in this tab or another. */
class RecentImports extends WampElement {
  /** @type {Batch[]} */
  @state() accessor batches = [];
  @state() accessor outcome = "";

  static styles = css`
    li + li { margin-top: 10px; padding-top: 10px; border-top: 1px solid var(--line); }
  `;

  connectedCallback() {
    super.connectedCallback();
    for (const event of ["imports", "reset", "resumed"]) this.listen(event, () => this.#load());
    this.listen("changed", () => {
      if (this.batches.some(({ state }) => state !== "done")) this.#load();
    });
    this.#load();
  }

  /** An empty card would still take its place in the column. */
  willUpdate() {
    this.hidden = !this.batches.length && !this.outcome;
  }

  async #load() {
    // The export card reports a store that cannot be read.
    const overview = await this.request("transfer.overview").catch(() => null);
    this.batches = overview?.imports ?? [];
  }

  /** @param {Batch} batch @param {string} name */
  #confirm(batch, name) {
    const done = batch.state === "done";
    const body = done
      ? t(
          "This takes back the {entries} imported from {file}. What you have edited since is kept.",
          { entries: count(batch.imported) },
        )
      : t("This takes back all that was imported from {file}. What you have edited since is kept.");
    this.ask({
      title: done ? t("Undo this import?") : t("Stop this import?"),
      body: filled(body, { file: html`<bdi>${name}</bdi>` }),
      confirm: done ? t("Undo import") : t("Stop import"),
      danger: true,
      // It can take minutes, so the card shows the progress and the dialog closes.
      run: async () => void this.#undo(batch),
    });
  }

  /** @param {Batch} batch */
  async #undo({ batch }) {
    this.outcome = "";
    const undone = await this.whileBusy(() => this.tryRequest("transfer.undo", { batch }));
    this.focusOn("h3");
    if (!undone) return;
    const { removed, restored, kept } = undone;
    this.outcome = [
      t("Undone: {entries} removed.", { entries: count(removed) }),
      restored ? t("{entries} put back.", { entries: count(restored) }) : "",
      kept ? t("{entries} kept, having been edited since.", { entries: count(kept) }) : "",
    ].join(" ");
  }

  render() {
    return html`<section class="card stack" aria-labelledby="title">
      <h3 id="title" tabindex="-1">${t("Recent imports")}</h3>
      ${this.busy ? html`<progress aria-label=${t("Undoing")}></progress>` : nothing}
      ${errorNotice(this.error)} ${this.outcome ? notice("success", this.outcome) : nothing}
      ${this.batches.length ? html`<ul class="plain">${this.batches.map((batch) => this.#row(batch))}</ul>` : nothing}
    </section>`;
  }

  /** @param {Batch} batch */
  #row(batch) {
    const name = batch.name || batch.format;
    const done = batch.state === "done";
    const verb = done ? t("Undo") : t("Stop");
    return html`<li class="row">
      <div class="spacer">
        <p><bdi>${name}</bdi></p>
        <p class="muted small">
          ${done ? count(batch.imported) : t("Not finished")} · ${batch.format} · ${when(batch.at)}
        </p>
      </div>
      <button
        aria-label=${done ? t("Undo import of {file}", { file: name }) : t("Stop import of {file}", { file: name })}
        ?disabled=${this.busy}
        @click=${() => this.#confirm(batch, name)}
      >${verb}</button>
    </li>`;
  }
}

define("wamp-recent-imports", RecentImports);
