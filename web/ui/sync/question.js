import { html, nothing } from "lit";
import { define, errorNotice, notice, property, WampElement } from "../base.js";
import { count } from "../format.js";
import { t } from "../words.js";

/** @typedef {{about: "many" | "everything", entries: number, unsent: number}} Question */

/** A round that has stopped, because going on would erase too much. */
class SyncQuestion extends WampElement {
  /** @type {Question} */
  @property() accessor question = { about: "many", entries: 0, unsent: 0 };

  /** Of the link, unless it is the person's own. */
  name = "";

  /** @param {string} answer @param {string} label */
  #choice(answer, label) {
    const { name, question } = this;
    const send = () => this.whileBusy(() => this.change("sync.round", { name, question, answer }));
    return html`<button class=${answer === "erase" ? "danger" : ""} ?disabled=${this.busy} @click=${send}>${label}</button>`;
  }

  #text() {
    const { about, entries, unsent } = this.question;
    const values = { entries: count(entries), unsent: unsent.toLocaleString() };
    if (about === "many") {
      return t(
        "Another device has erased {entries} that are still here. Sync waits for your answer.",
        values,
      );
    }
    return unsent
      ? t(
          "Everything was erased on all devices. This one has {entries}, {unsent} of them new or changed since. Sync waits for your answer.",
          values,
        )
      : t(
          "Everything was erased on all devices. This one has {entries}. Sync waits for your answer.",
          values,
        );
  }

  render() {
    const { entries, unsent } = this.question;
    const isMixed = unsent > 0 && unsent < entries;
    return html`${notice(
      "warning",
      this.#text(),
      html`${this.#choice("erase", t("Erase them here too"))}
        ${isMixed ? this.#choice("keep_unsent", t("Keep the new and changed")) : nothing}
        ${this.#choice("keep", t("Keep all, on every device"))}`,
    )}
    ${errorNotice(this.error)}`;
  }
}

define("wamp-sync-question", SyncQuestion);
