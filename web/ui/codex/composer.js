import { css, html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { uniqueId } from "../../shim/ids.js";
import { define, errorNotice, icon, submitOnShortcut, submitted, WampElement } from "../base.js";
import { quoted } from "../markdown.js";
import { savedDrafts } from "../saved-drafts.js";
import { t } from "../words.js";

/** @typedef {{id: string, text: string, tags: string, day?: string}} Sent `id` is its request's. */
/** @typedef {{text: string, tags: string, day?: string, sent: Sent[]}} Note With what is on its way. */

/** The requests that this page is waiting for. @type {Set<string>} */
const awaited = new Set();

/** Adds an entry. The fields are emptied only once the store has it. */
class Composer extends WampElement {
  static styles = css`
    .box {
      position: relative;
      border: 1px solid var(--line-strong);
      border-radius: var(--radius);
      background: var(--surface);
      box-shadow: 0 1px 2px rgb(0 0 0 / 0.04);
    }
    .box:has(textarea:focus-visible, input:focus-visible) {
      outline: 2px solid var(--accent);
      outline-offset: -1px;
    }
    .box :is(textarea, input), .box :is(textarea, input):focus-visible {
      border: 0;
      outline: none;
      background: none;
    }
    textarea {
      min-height: 44px;
      max-height: 40vh;
      padding: 11px 15px 10px;
    }
    .box > .icon { position: absolute; top: 14px; left: 13px; color: var(--accent); pointer-events: none; }
    .box > .icon + textarea { padding-left: 38px; }
    @supports (field-sizing: content) {
      textarea { resize: none; }
    }
    .line {
      gap: 0;
      padding: 0 8px 8px 15px;
    }
    input {
      padding-left: 7px;
      text-overflow: ellipsis;
    }
    @media not (pointer: coarse) {
      input { font-size: 0.87em; }
    }
    button { flex: none; }
    .icon-only { margin-right: 4px; }
    .day { padding-bottom: 0; white-space: nowrap; }
    .day input { width: auto; }
    .sending {
      --gap: 4px;
      overflow: hidden;
      animation: unless-quick 0.15s steps(1);
    }
    @keyframes unless-quick {
      from { height: 0; margin-top: -12px; }
    }
  `;

  connectedCallback() {
    super.connectedCallback();
    this.listen("resumed", () => this.requestUpdate());
  }

  /** @param {import("lit").PropertyValues} changed */
  willUpdate(changed) {
    if (changed.has("space")) this.error = null;
  }

  /** Also sends what the tab's last page left unanswered: under the same id, it is stored once. */
  updated() {
    const unanswered = this.#note(this.space).sent.filter(({ id }) => !awaited.has(id));
    for (const sent of unanswered) this.#send(this.space, sent);
  }

  /** @param {string} space @returns {Note} */
  #note(space) {
    return savedDrafts(this.host).get(space, "note") ?? { text: "", tags: "", sent: [] };
  }

  /** @param {string} space @param {Partial<Note>} changes */
  #write(space, changes) {
    const note = { ...this.#note(space), ...changes };
    const isEmpty = !note.text && !note.tags && note.day === undefined && !note.sent.length;
    savedDrafts(this.host).set(space, "note", !isEmpty && note);
    this.requestUpdate();
  }

  /** @param {{target: HTMLInputElement}} event */
  #onInput({ target }) {
    this.#write(this.space, { [target.name]: target.value });
  }

  #add() {
    const { text, tags, day, sent } = this.#note(this.space);
    // Selected, so that typing straight on begins the next entry.
    const field = this.find("textarea");
    field.focus();
    field.select();
    if (sent.some((each) => each.text === text && each.tags === tags)) return;
    this.error = text.trim() ? null : { message: t("Write something first.") };
    if (!this.error)
      this.#write(this.space, { sent: [...sent, { id: uniqueId(), text, tags, day }] });
  }

  /** @param {string} space @param {Sent} sent */
  async #send(space, { id, text, tags, day }) {
    awaited.add(id);
    const { added, error } = await this.host
      .request("entries.add", { text, tags, day }, { space, id })
      .then(
        (added) => ({ added, error: null }),
        (error) => ({ added: null, error }),
      );
    awaited.delete(id);
    const note = this.#note(space);
    // Otherwise the store was erased or switched, the note moved, or another page saw to it.
    if (!note.sent.some((each) => each.id === id)) return this.requestUpdate();
    this.#write(space, { sent: note.sent.filter((each) => each.id !== id) });
    if (error) return this.#giveBack(space, { id, text, tags }, error);

    // The date was that entry's, so it goes even if the next has been begun.
    if (note.day === day) this.#write(space, { day: undefined });
    if (note.text === text)
      this.#write(space, { text: "", tags: note.tags === tags ? "" : note.tags });
    const entry = quoted(text);
    const outcome = added.duplicate
      ? t("That is already here: {entry}", { entry })
      : t("Entry added: {entry}", { entry });
    const typedOn = this.#note(space).text;
    this.toast(
      typedOn ? t("{entry} is stored. What is in the box is not yet.", { entry }) : outcome,
    );
    if (space === this.space) this.emit("wamp-added", added);
    this.emit("wamp-changed");
  }

  /** @param {string} space @param {Sent} refused @param {Error} error */
  #giveBack(space, { text }, error) {
    const typed = this.#note(space).text;
    if (!typed.includes(text)) this.#write(space, { text: `${text}\n\n${typed}`.trimEnd() });
    if (space !== this.space) {
      this.toast(`${t("{entry} was not added.", { entry: quoted(text) })} ${t(error.message)}`);
      return;
    }
    this.error = error;
    // The next key must not replace it.
    this.renderRoot.querySelector("textarea")?.setSelectionRange(typed.length, typed.length);
  }

  render() {
    const { text, tags, day, sent } = this.#note(this.space);
    // Not on focus: folding up as a press begins elsewhere would move what it was aimed at.
    const isBegun = Boolean(text || tags || day !== undefined);
    const dayField = html`<label class="line day small muted">${t("Happened on")}
      <input type="date" name="day" max="2286-01-01" .value=${live(day ?? "")} />
    </label>`;
    return html`<form class="stack" @submit=${submitted(this.#add)} @keydown=${submitOnShortcut} @input=${this.#onInput}
      @focusin=${() => this.requestUpdate()}>
      <div class="box">
        ${isBegun ? nothing : icon("plus")}
        <textarea
          name="text"
          rows="1"
          dir="auto"
          aria-label=${t("New entry")}
          placeholder=${t("Write something worth remembering…")}
          .value=${live(text)}
        ></textarea>
        ${day === undefined ? nothing : dayField}
        <div class="line" ?hidden=${!isBegun}>
          <span class="muted small">${icon("tag")}</span>
          <input
            name="tags"
            aria-label=${t("Tags for the new entry")}
            placeholder=${t("Tags, separated by commas")}
            autocomplete="off"
            .value=${live(tags)}
          />
          <button
            type="button" class="icon-only" aria-label=${t("Set a date")} title=${t("Set a date")}
            aria-pressed=${day !== undefined}
            @click=${() => this.#write(this.space, { day: day === undefined ? "" : undefined })}
          >${icon("calendar")}</button>
          <button class="primary" aria-busy=${sent.length > 0}>${t("Add entry")}</button>
        </div>
      </div>
      ${sent.length ? sending(sent) : nothing} ${errorNotice(this.error)}
    </form>`;
  }
}

/** @param {Sent[]} sent */
function sending(sent) {
  const entries = sent.map(({ text }) => quoted(text)).join(", ");
  return html`<div class="stack sending">
    <progress aria-label=${t("Adding")}></progress>
    <p class="muted small" role="status">${t("Adding {entries}…", { entries })}</p>
  </div>`;
}

define("wamp-composer", Composer);
