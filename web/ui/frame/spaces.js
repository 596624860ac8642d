import { css, html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { SAMPLE_SPACE } from "../../shim/host.js";
import { choice, define, icon, property, valued, WampElement } from "../base.js";
import { withConsequences } from "../codex/forget.js";
import { t } from "../words.js";
import { menuButton } from "./menu.js";
import { showSample } from "./sample.js";

/**
 * @typedef {object} Space
 * @property {string} id
 * @property {string} name
 * @property {number} [total] of its current entries
 * @property {string[]} [opened] of a project: the other spaces that its agents may read
 */

/** Until the person renames it, the first space's name is a word of ours. @param {Space} space */
export const spaceName = ({ id, name }) =>
  id === "default" && name === "Default" ? t("Default") : name;

/** @param {string} value */
export function nameField(value) {
  return html`<label class="field">
    ${t("Space name")} <input name="name" .value=${value} required autocomplete="off" />
  </label>`;
}

/** @param {Space[]} others @param {string[]} opened */
function openingFields(others, opened) {
  if (!others.length) return nothing;
  const choices = others.map(({ id, name }) =>
    choice(name, { name: `open:${id}`, checked: opened.includes(id) }),
  );
  const title = t("Assistants in this project read your default space, and also:");
  return html`<div class="stack" role="group" aria-label=${title}><p class="muted">${title}</p>${choices}</div>`;
}

/** Switches, creates, renames and deletes spaces. */
class SpacePicker extends WampElement {
  /** @type {Space[]} */
  @property() accessor spaces = [];
  /** The open space is no longer among them. */
  @property() accessor deleted = false;

  static styles = css`
    :host { display: flex; align-items: center; justify-content: end; gap: 2px; }
    /* A select cuts a long name short, so it lies unseen over one that wraps. */
    .picker {
      position: relative;
      flex: var(--picker-grows, 0) 1 auto;
      gap: 6px;
      min-height: 34px;
      padding: 4px 8px 4px 12px;
      border: 1px solid var(--line);
      border-radius: var(--small-radius);
      background: var(--surface);
      font-size: 0.9em;
      font-weight: 500;
      line-height: 1.25;
    }
    .picker:has(:focus-visible) { outline: 2px solid var(--accent); }
    .picker .icon { color: var(--muted); }
    bdi { flex: auto; max-height: 5em; overflow: hidden; }
    select { position: absolute; inset: 0; height: 100%; opacity: 0; cursor: pointer; }
  `;

  #create() {
    this.ask({
      title: t("New space"),
      body: html`<p class="muted">
          ${t("A space keeps its entries apart. Assistants see only the space that is open.")}
        </p>
        ${nameField("")}`,
      confirm: t("Create"),
      run: async ({ name }) => {
        this.host.space = (await this.request("spaces.create", { name })).id;
      },
    });
  }

  #edit() {
    const open = this.spaces.find(({ id }) => id === this.space);
    if (!open) return;
    this.ask({
      title: t("Rename space"),
      body: nameField(open.name),
      confirm: t("Rename"),
      run: ({ name }) => this.request("spaces.rename", { name }),
      instead: { label: t("Delete space"), question: this.#deletion(open) },
      ...(open.opened && this.#project(open, open.opened)),
    });
  }

  /** @param {Space} project @param {string[]} opened @returns {Partial<import("./dialog.js").Question>} */
  #project(project, opened) {
    const others = this.spaces.filter(({ id }) => id !== "default" && id !== project.id);
    return {
      title: t("Project"),
      body: html`${nameField(project.name)} ${openingFields(others, opened)}`,
      confirm: t("Save"),
      run: async ({ name, ...chosen }) => {
        if (name !== project.name) await this.request("spaces.rename", { name });
        const spaces = others.map(({ id }) => id).filter((id) => `open:${id}` in chosen);
        await this.request("spaces.open_to_project", { spaces });
      },
    };
  }

  /** @param {Space} space @returns {import("./dialog.js").Question} */
  #deletion(space) {
    return {
      title: t("Delete “{space}”?", { space: space.name }),
      body: t("Its entries are erased, with their history and relations. This cannot be undone."),
      confirm: t("Delete space"),
      danger: true,
      run: async () => {
        const deleted = await this.host.request("spaces.delete", {}, { space: space.id });
        this.host.space = deleted.next;
        this.toast(withConsequences(t("Space deleted"), deleted));
      },
    };
  }

  render() {
    const options = this.spaces.map(
      ({ id, name }) =>
        html`<option value=${id} .selected=${live(id === this.space)}>${spaceName({ id, name })}</option>`,
    );
    const deleted = html`<option disabled .selected=${live(true)}>${t("Deleted space")}</option>`;
    const open = this.spaces.find(({ id }) => id === this.space);
    const name = open ? spaceName(open) : this.deleted ? t("Deleted space") : "";
    const hasSample = this.offers("sample") && this.space !== SAMPLE_SPACE;
    const menu = menuButton(this, t("Manage spaces"), () => [
      [t("New space"), "plus", () => this.#create()],
      !this.deleted && [t("Rename or delete space"), "edit", () => this.#edit()],
      hasSample && [t("Try the sample"), "book", () => showSample(this)],
    ]);
    return html`<div class="picker line">
        <bdi aria-hidden="true">${name.split(/(?<=\/)/).map((part) => html`${part}<wbr />`)}</bdi> ${icon("down")}
        <select aria-label=${t("Space")} @change=${valued((id) => (this.host.space = id))}>${this.deleted ? deleted : nothing}${options}</select>
      </div>
      ${menu}`;
  }
}

define("wamp-spaces", SpacePicker);
