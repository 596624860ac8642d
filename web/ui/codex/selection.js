import { css, html } from "lit";
import { define, errorNotice, property, WampElement } from "../base.js";
import { count } from "../format.js";
import { nameField } from "../frame/spaces.js";
import { t } from "../words.js";
import { askIfSeveral, forget } from "./forget.js";

/** @param {{count: number, relations_apart: number, successors_apart: number}} moved */
function describeMove({ count: moved, relations_apart, successors_apart }) {
  const apart = [
    relations_apart && count(relations_apart, "relation", "relations"),
    successors_apart && count(successors_apart, "link to a newer entry", "links to newer entries"),
  ].filter(Boolean);
  const done = t("{entries} moved", { entries: count(moved) });
  if (!apart.length) return done;
  return `${done}. ${t("Now leading to another space: {links}.", { links: apart.join(", ") })}`;
}

/** What can be done to many entries at once. It ends with `wamp-selection-done`. */
class Selection extends WampElement {
  /** @type {string[]} */
  @property() accessor ids = [];
  /** Of the first of them, to name it by. @type {string | undefined} */
  firstText;
  /** @type {import("../frame/spaces.js").Space[]} */
  @property() accessor spaces = [];

  static styles = css`
    .card {
      padding: 6px 8px 6px 15px;
      border-color: var(--line-strong);
      box-shadow: 0 4px 16px -6px rgb(0 0 0 / 0.2);
    }
    .row { gap: 4px 6px; }
    .spacer { flex: 1 0 auto; gap: 12px; min-height: 34px; }
  `;

  #done() {
    this.emit("wamp-selection-done");
  }

  /** @param {string} method @param {Record<string, string>} values @param {(result: any) => string} done */
  async #apply(method, values, done) {
    const changed = await this.request(method, { ...values, ids: this.ids });
    this.toast(done(changed));
    this.#done();
  }

  #move() {
    const others = this.spaces.filter(({ id }) => id !== this.space);
    const choice = html`<label class="field">${t("Move to")}
      <select name="to">${others.map(({ id, name }) => html`<option value=${id}>${name}</option>`)}</select>
    </label>`;
    const first = html`<p class="muted">${t("There is no other space yet. Name one to move them to.")}</p>
      ${nameField("")}`;
    this.ask({
      title: t("Move {entries}", { entries: count(this.ids.length) }),
      body: others.length ? choice : first,
      confirm: t("Move"),
      run: async ({ to, name }) => {
        to ??= (await this.request("spaces.create", { name })).id;
        await this.#apply("entries.move", { to }, describeMove);
      },
    });
  }

  #retag() {
    this.ask({
      title: t("Retag {entries}", { entries: count(this.ids.length) }),
      body: html`<p class="muted">${t("Separate tags with commas. Other tags stay as they are.")}</p>
        <label class="field">${t("Tags to add")} <input name="added" autocomplete="off" /></label>
        <label class="field">${t("Tags to remove")} <input name="removed" autocomplete="off" /></label>`,
      confirm: t("Retag"),
      run: (values) =>
        this.#apply("entries.retag", values, (done) =>
          t("{entries} retagged", { entries: count(done.count) }),
        ),
    });
  }

  #forget() {
    const { ids, firstText } = this;
    return askIfSeveral(
      this,
      ids,
      async () => (await forget(this, ids, firstText)) && this.#done(),
    );
  }

  render() {
    const none = !this.ids.length;
    return html`<div class="card stack" role="group" aria-label=${t("Selected entries")}>
      <div class="row">
        <div class="row spacer small">
          <strong role="status">${t("{number} selected", { number: this.ids.length.toLocaleString() })}</strong>
          <button class="link" @click=${() => this.emit("wamp-select-all")}>${t("Select all")}</button>
        </div>
        <div class="row">
          <button ?disabled=${none} @click=${this.#move}>${t("Move")}</button>
          <button ?disabled=${none} @click=${this.#retag}>${t("Retag")}</button>
          <button class="danger" ?disabled=${none} @click=${this.#forget}>${t("Forget")}</button>
          <button class="quiet" @click=${this.#done}>${t("Done")}</button>
        </div>
      </div>
      ${errorNotice(this.error)}
    </div>`;
  }
}

define("wamp-selection", Selection);
