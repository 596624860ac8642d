import { css, html } from "lit";
import { baseStyles, define, errorNotice, WampElement } from "../base.js";
import { count } from "../format.js";
import { ask } from "../frame/dialog.js";
import { forget } from "./forget.js";

/** What can be done to many entries at once. It ends with `wamp-selection-done`. */
class Selection extends WampElement {
  static properties = { ids: { attribute: false }, spaces: { attribute: false } };

  static styles = [
    baseStyles,
    css`
      .card {
        padding: 6px 8px 6px 15px;
        border-color: var(--line-strong);
        box-shadow: 0 4px 16px -6px rgb(0 0 0 / 0.2);
      }
      .row { gap: 4px 6px; }
      .spacer { flex: 1 0 auto; gap: 12px; min-height: 34px; }
    `,
  ];

  constructor() {
    super();
    /** @type {string[]} */
    this.ids = [];
    /** Of the first of them, to name it by. @type {string | undefined} */
    this.firstText = undefined;
    /** @type {import("../frame/spaces.js").Space[]} */
    this.spaces = [];
  }

  #done() {
    this.emit("wamp-selection-done");
  }

  /** @param {string} method @param {Record<string, string>} values @param {string} verb */
  async #apply(method, values, verb) {
    const changed = await this.request(method, { ...values, ids: this.ids });
    this.emit("wamp-toast", { text: `${count(changed.count)} ${verb}` });
    this.#done();
  }

  #move() {
    const others = this.spaces.filter(({ id }) => id !== this.space);
    const choice = html`<label class="field">Move to
      <select name="to">${others.map(({ id, name }) => html`<option value=${id}>${name}</option>`)}</select>
    </label>`;
    const first = html`<p class="muted">There is no other space yet. Name one to move them to.</p>
      <label class="field">Space name <input name="name" required autocomplete="off" /></label>`;
    ask(this, {
      title: `Move ${count(this.ids.length)}`,
      body: others.length ? choice : first,
      confirm: "Move",
      run: async ({ to, name }) => {
        to ??= (await this.request("spaces.create", { name })).id;
        await this.#apply("entries.move", { to }, "moved");
      },
    });
  }

  #retag() {
    ask(this, {
      title: `Retag ${count(this.ids.length)}`,
      body: html`<p class="muted">Separate tags with commas. Other tags stay as they are.</p>
        <label class="field">Tags to add <input name="added" autocomplete="off" /></label>
        <label class="field">Tags to remove <input name="removed" autocomplete="off" /></label>`,
      confirm: "Retag",
      run: (values) => this.#apply("entries.retag", values, "retagged"),
    });
  }

  async #forget() {
    if (await forget(this, this.ids, this.firstText)) this.#done();
  }

  render() {
    const none = !this.ids.length;
    return html`<div class="card stack" role="group" aria-label="Selected entries">
      <div class="row">
        <div class="row spacer small">
          <strong role="status">${this.ids.length.toLocaleString()} selected</strong>
          <button class="link" @click=${() => this.emit("wamp-select-all")}>Select all</button>
        </div>
        <div class="row">
          <button ?disabled=${none} @click=${this.#move}>Move</button>
          <button ?disabled=${none} @click=${this.#retag}>Retag</button>
          <button class="danger" ?disabled=${none} @click=${this.#forget}>Forget</button>
          <button class="quiet" @click=${this.#done}>Done</button>
        </div>
      </div>
      ${errorNotice(this.error)}
    </div>`;
  }
}

define("wamp-selection", Selection);
