// One turn of the conversation: the question, each tool call, the answer and its entries.
import { html, nothing } from "lit";
import { notice } from "../base.js";
import { when } from "../format.js";
import { markdown } from "../markdown.js";
import { t } from "../words.js";
import { drawCall } from "./call.js";
import { drawOffer } from "./offer.js";

/**
 * As wamp_py/scribe/transcript.py describes them.
 * @typedef {import("./call.js").Source & {weak: boolean}} Source
 * @typedef {object} Turn
 * @property {string} id
 * @property {string} question
 * @property {"working" | "done" | "stopped" | "failed" | "searched" | "scrubbed"} state
 * @property {string | null} tab
 * @property {string} notice
 * @property {Array<{text: string, calls: import("./call.js").Call[]}>} rounds
 * @property {Source[]} sources
 * @property {import("./offer.js").Offer} [offer] what one press can still do with its words
 * @property {boolean} cites whether the answer names its sources
 *
 * @typedef {{latest: boolean, ownTab: boolean, streamed: string}} Place
 *
 * @typedef {object} Actions
 * @property {(id: string) => void} show
 * @property {(decision: {key: string, allow: boolean, with_earlier?: boolean}) => void} decide
 * @property {(turn: string, replaces?: string) => void} save
 * @property {() => void} resume
 * @property {() => void} setUp
 */

/**
 * @param {Turn} turn
 * @param {Place} place
 * @param {Actions} actions
 */
export function drawTurn(turn, place, actions) {
  return html`<div class="turn stack">
    ${
      turn.question &&
      html`<p class="question prose"><span class="visually-hidden">${t("You:")} </span>${turn.question}</p>`
    }
    ${turn.state === "searched" ? searchOutcome(turn) : rounds(turn, actions)}
    ${turn.state === "working" ? progress(turn, place, actions) : sources(turn, actions)}
    ${turn.offer && drawOffer(turn.offer, (replaces) => actions.save(turn.id, replaces))}
    ${ending(turn, place.latest, actions)}
  </div>`;
}

/** @param {Turn} turn */
function searchOutcome(turn) {
  const result = turn.rounds[0].calls[0].result;
  if (!result?.ok) return notice("error", result?.error.message);
  const lacking = turn.sources.length
    ? t("I have nothing that matches well. These are the nearest entries.")
    : t("I have nothing on that. No entry matches.");
  const outcome = turn.sources.some(({ weak }) => !weak)
    ? t("No model is set up, so these are the best matching entries.")
    : lacking;
  return html`<p>${outcome} <span class="muted">${result.degraded}</span></p>`;
}

/** @param {Turn} turn @param {Actions} actions */
function rounds(turn, actions) {
  return turn.rounds.map(({ text, calls }) => [
    answer(text, turn, actions),
    calls.map((call) => drawCall(call, actions)),
  ]);
}

/** @param {string} text @param {Turn} turn @param {Actions} actions */
function answer(text, turn, actions) {
  /** @type {import("../markdown.js").Cite} */
  const cite = (id, label) => {
    const number = turn.sources.findIndex((source) => source.id === id) + 1;
    const words = /^\W*\d*\W*$/.test(label) ? "" : label;
    // A model may cite an entry that it was never shown. Sources are numbered when the turn ends.
    if (!number || turn.state === "working") return words;
    const show = () => actions.show(id);
    const showOnEnter = (/** @type {KeyboardEvent} */ event) => event.key === "Enter" && show();
    // Not a button, after which a line may always break and strand the full stop.
    return html`${words}<span role="link" tabindex="0" class="citation"
      aria-label=${t("Show entry {number}", { number })} @click=${show} @keydown=${showOnEnter}>${number}</span>`;
  };
  return text && html`<div class="answer markdown">${markdown(text, cite)}</div>`;
}

/** @param {Turn} turn @param {Place} place @param {Actions} actions */
function progress(turn, { ownTab, streamed }, actions) {
  if (turn.rounds.at(-1)?.calls.some((call) => call.state === "asking")) return nothing;
  // Busy, so that a screen reader reads the answer once, when it is whole.
  if (streamed) return html`<div aria-busy="true">${answer(streamed, turn, actions)}</div>`;
  if (ownTab)
    return html`<p class="thinking muted small">${turn.notice ? t(turn.notice) : t("Thinking…")}</p>`;
  const takeOver = html`<button type="button" @click=${actions.resume}>${t("Continue here")}</button>`;
  return notice("info", t("This answer was begun in another tab."), takeOver);
}

/** @param {Turn} turn @param {Actions} actions */
function sources(turn, actions) {
  if (!turn.sources.length) return nothing;
  const searched = turn.state === "searched";
  /** @param {Source} source @param {number} index */
  const row = ({ id, text, created, relevance }, index) => html`<li>
    <button type="button" class="source" @click=${() => actions.show(id)}>
      <span class="citation">${index + 1}</span>
      <span class="source-text clamp">${text}</span>
      ${when(created)}
      ${searched && relevance !== null ? html`<span>${Math.round(relevance * 100)}%</span>` : nothing}
    </button>
  </li>`;
  const rows = turn.sources.map(row);
  if (!searched)
    return captioned(turn.cites ? t("Entries used") : t("Entries used or looked up"), rows);
  const good = turn.sources.findLastIndex(({ weak }) => !weak) + 1 || rows.length;
  return html`<div class="matches">
    <ol class="plain" aria-label=${t("Best matching entries")}>${rows.slice(0, good)}</ol>
    ${good < rows.length ? captioned(t("Weaker matches"), rows.slice(good)) : nothing}
  </div>`;
}

/** @param {string} label @param {import("lit").TemplateResult[]} rows */
function captioned(label, rows) {
  return html`<div>
    <p class="caption" aria-hidden="true">${label}</p>
    <ol class="plain" aria-label=${label}>${rows}</ol>
  </div>`;
}

/** @param {Turn} turn @param {boolean} latest @param {Actions} actions */
function ending(turn, latest, actions) {
  if (!turn.notice || turn.state === "working") return nothing;
  if (turn.state !== "failed" || !latest) return html`<p class="muted small">${t(turn.notice)}</p>`;
  return notice(
    "error",
    t(turn.notice),
    html`<button type="button" @click=${actions.resume}>${t("Try again")}</button>
      <button type="button" @click=${actions.setUp}>${t("Open set-up")}</button>`,
  );
}
