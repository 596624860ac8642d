import { css, html } from "lit";
import { live } from "lit/directives/live.js";
import { icon, submitted, valued } from "../base.js";
import { t } from "../words.js";
import { chosenFolder } from "./folder.js";

/**
 * Three ways to hand over a file: drop it, choose it, or paste its text.
 * @param {(file: File) => void} take
 * @param {{text: string, keep: (text: string) => void, preview: () => void}} list what is pasted
 */
export function picker(take, list) {
  /** @param {Event} event */
  function chosen(event) {
    const input = /** @type {HTMLInputElement} */ (event.target);
    const files = [...(input.files ?? [])];
    if (files.length) take(input.webkitdirectory ? chosenFolder(files) : files[0]);
    input.value = ""; // or choosing the same file again would do nothing
  }

  return html`<div class="drop-zone">
      <p>${t("Drop a file or a folder here, or")}</p>
      <div class="row">
        <label class="button">
          ${icon("upload")} ${t("Choose a file")}
          <input class="visually-hidden" type="file" @change=${chosen} />
        </label>
        <label class="button">
          ${t("Choose a folder")}
          <input class="visually-hidden" type="file" webkitdirectory @change=${chosen} />
        </label>
      </div>
      <p class="muted small">
        ${t("A backup, a table, plain text, a folder of notes, or an export from ChatGPT, Claude, Gemini, Notion, Evernote, Google Keep, mem0 and others. You see a preview first.")}
      </p>
    </div>
    <details ?open=${Boolean(list.text)}>
      <summary>${t("Paste a list")}</summary>
      <form class="stack paste" @submit=${submitted(list.preview)}>
        <label class="field">${t("One memory a line")}
          <textarea
            required dir="auto" .value=${live(list.text)}
            @input=${valued(list.keep)}
          ></textarea>
        </label>
        <div class="row"><button>${t("Preview")}</button></div>
      </form>
    </details>`;
}

export const pickerStyles = css`
  .drop-zone {
    display: grid;
    justify-items: center;
    gap: 8px;
    padding: 22px 16px;
    border: 1.5px dashed var(--line-strong);
    border-radius: var(--radius);
    text-align: center;
  }
  .drop-zone .row {
    justify-content: center;
  }
  .drop-zone .small {
    max-width: 32em;
  }
  .drop-zone .button {
    position: relative;
  }
  .drop-zone .button:has(:focus-visible) {
    outline: 2px solid var(--accent);
    outline-offset: 2px;
  }
  .dragging .drop-zone {
    border-color: var(--accent);
    background: var(--accent-wash);
  }
  .paste {
    margin-top: 10px;
  }
  .paste textarea {
    min-height: 6em;
    max-height: 16em;
  }
`;
