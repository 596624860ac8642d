// One tool call: its folded line, the question before a forget, and what came of it.
import { html, nothing } from "lit";
import { choice, icon, submitted } from "../base.js";
import { t } from "../words.js";

/**
 * As wamp_py/scribe/transcript.py describes them.
 * @typedef {{id: string, text: string, created: number, relevance: number | null}} Source
 * @typedef {object} Call
 * @property {string} key
 * @property {string} name
 * @property {Record<string, any>} arguments
 * @property {"running" | "asking" | "done" | "failed" | "stopped"} state
 * @property {Record<string, any> | null} result
 * @property {string | null} reason why it failed
 * @property {Source | null} subject the entry to forget
 * @property {Source[]} earlier the facts that it replaced
 * @property {Source[]} current_again those of them that count again since it was forgotten
 *
 * @typedef {import("./turn.js").Actions} Actions
 */

/** @type {Record<string, import("../icons.js").IconName>} */
const TOOL_ICONS = {
  record_lore: "plus",
  recall_lore: "search",
  list_lore: "book",
  revise_lore: "edit",
  forget_lore: "bin",
  recall_memcode: "cloud",
};

/** @param {Call} call @param {Actions} actions */
export function drawCall(call, actions) {
  const { state, reason } = call;
  const replaced = call.name === "record_lore" && state === "done" ? call.earlier : [];
  return html`${folded(call)}
    ${state === "asking" ? question(call, actions) : nothing}
    ${reason ? html`<p class="muted small reason">${t(reason)}</p>` : nothing}
    ${replaced.map((entry) => named(t("Replaced:"), entry, actions))}
    ${call.current_again.map((entry) => named(t("Current again:"), entry, actions))}`;
}

/** @param {Call} call */
function folded(call) {
  const { query, text, append } = call.arguments;
  const gist = query ?? text ?? append ?? call.subject?.text;
  const known = Object.hasOwn(TOOL_ICONS, call.name);
  return html`<details class="call ${call.state}">
    <summary class="line">
      ${icon(known && call.state !== "failed" ? TOOL_ICONS[call.name] : "warning")}
      <code class="ellipsis">${call.name}</code>
      <span class="spacer ellipsis">${typeof gist === "string" ? gist : nothing}</span>
      <span class="outcome">${outcome(call)}</span>
    </summary>
    <pre>${JSON.stringify({ arguments: call.arguments, result: call.result }, null, 2)}</pre>
  </details>`;
}

/** @param {Call} call */
function outcome({ state, name, arguments: { with_earlier }, result, earlier }) {
  if (name === "forget_lore" && state === "done") {
    return with_earlier
      ? t("{number} moved to the bin", { number: earlier.length + 1 })
      : t("moved to the bin");
  }
  if (state === "done") {
    if (name === "record_lore") return result?.duplicate ? t("already known") : t("saved");
    const count = result?.count ?? result?.entries?.length ?? 0;
    return name === "revise_lore" ? t("revised") : t("{number} found", { number: count });
  }
  if (state === "failed") return name === "forget_lore" ? t("not forgotten") : t("failed");
  return { running: t("running…"), asking: t("waiting for you"), stopped: t("stopped") }[state];
}

/** @param {Call} call @param {Actions} actions */
function question(call, actions) {
  const { key, subject } = call;
  const forget = submitted((form) =>
    actions.decide({ key, allow: true, with_earlier: "with_earlier" in form }),
  );
  return html`<div class="card ask" role="group" aria-labelledby="ask-${key}">
    <form class="stack" @submit=${forget}>
      <p id="ask-${key}"><strong>${t("Forget this entry?")}</strong></p>
      <blockquote class="prose">${subject?.text}</blockquote>
      ${call.earlier.length ? offerEarlier(call) : nothing}
      <p class="muted small">${t("What you forget goes to the bin, and can be restored for 30 days.")}</p>
      <div class="row">
        <button class="primary danger">${t("Forget")}</button>
        <button type="button" @click=${() => actions.decide({ key, allow: false })}>${t("Keep")}</button>
      </div>
    </form>
  </div>`;
}

/** @param {Call} call */
function offerEarlier({ earlier, arguments: { with_earlier } }) {
  const offer =
    earlier.length > 1
      ? t("Also forget the {number} earlier facts that it replaced", { number: earlier.length })
      : t("Also forget the earlier fact that it replaced");
  const hint = t("Otherwise what it replaced is current again.");
  return html`${choice(offer, { name: "with_earlier", checked: Boolean(with_earlier), hint })}
    ${earlier.map(({ text }) => html`<blockquote class="prose">${text}</blockquote>`)}`;
}

/** @param {string} label @param {Source} entry @param {Actions} actions */
function named(label, { id, text }, actions) {
  return html`<button type="button" class="source again" @click=${() => actions.show(id)}>
    <strong>${label}</strong> <span class="source-text clamp">${text}</span>
  </button>`;
}
