import { css, html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { baseStyles, define, icon, WampElement } from "../base.js";
import { t } from "../words.js";
import { ask } from "./dialog.js";

/**
 * @typedef {object} Space
 * @property {string} id
 * @property {string} name
 * @property {string[]} [opened] of a project: the other spaces that its agents may read
 */

/** Until the person renames it, the first space's name is a word of ours. @param {Space} space */
export const spaceName = ({ id, name }) =>
  id === "default" && name === "Default" ? t("Default") : name;

/** @param {string} value */
function nameField(value) {
  return html`<label class="field">
    ${t("Space name")} <input name="name" .value=${value} required autocomplete="off" />
  </label>`;
}

/** @param {Space[]} others @param {string[]} opened */
function openingFields(others, opened) {
  if (!others.length) return nothing;
  const choices = others.map(
    ({ id, name }) => html`<label class="choice">
      <input type="checkbox" name="open:${id}" .checked=${opened.includes(id)} /> <span>${name}</span>
    </label>`,
  );
  const title = t("Agents in this project read your default space, and also:");
  return html`<div class="stack" role="group" aria-label=${title}><p class="muted">${title}</p>${choices}</div>`;
}

/** Switches, creates, renames and deletes spaces. */
class SpacePicker extends WampElement {
  static properties = { spaces: { attribute: false }, deleted: { attribute: false } };

  static styles = [
    baseStyles,
    css`
      :host {
        display: flex;
        align-items: center;
      }
      .picker {
        position: relative;
        flex: 1;
        min-width: 0;
        margin-right: 4px;
      }
      select {
        padding-right: 28px;
        appearance: none;
        font-size: 0.93em;
        font-weight: 500;
        text-overflow: ellipsis;
        cursor: pointer;
      }
      .picker .icon {
        position: absolute;
        top: 50%;
        right: 8px;
        translate: 0 -50%;
        color: var(--muted);
        pointer-events: none;
      }
      button.icon-only { width: 32px; }
    `,
  ];

  constructor() {
    super();
    /** @type {Space[]} */
    this.spaces = [];
    /** The open space is no longer among them. */
    this.deleted = false;
  }

  #create() {
    ask(this, {
      title: t("New space"),
      body: html`<p class="muted">
          ${t("A space keeps its entries apart. Agents see only the space that is open.")}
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
    ask(this, {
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
        this.host.space = (await this.host.request("spaces.delete", {}, { space: space.id })).next;
      },
    };
  }

  /** @param {{target: HTMLSelectElement}} event */
  #pick({ target }) {
    this.host.space = target.value;
  }

  render() {
    const options = this.spaces.map(
      ({ id, name }) =>
        html`<option value=${id} .selected=${live(id === this.space)}>${spaceName({ id, name })}</option>`,
    );
    const deleted = html`<option disabled .selected=${live(true)}>${t("Deleted space")}</option>`;
    const edit = t("Rename or delete space");
    return html`
      <div class="picker">
        <select aria-label=${t("Space")} @change=${this.#pick}>${this.deleted ? deleted : nothing}${options}</select>
        ${icon("down")}
      </div>
      <button class="icon-only" aria-label=${t("New space")} title=${t("New space")} @click=${this.#create}>
        ${icon("plus")}
      </button>
      <button class="icon-only" aria-label=${edit} title=${edit} ?disabled=${this.deleted} @click=${this.#edit}>
        ${icon("more")}
      </button>
    `;
  }
}

define("wamp-spaces", SpacePicker);
