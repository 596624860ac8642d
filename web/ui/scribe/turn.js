// One turn of the conversation: the question, each tool call, the answer and its entries.
import { html, nothing } from "lit";
import { icon, notice } from "../base.js";
import { markdown } from "../markdown.js";

/**
 * As wamp_py/scribe/transcript.py describes them.
 * @typedef {{id: string, text: string, relevance: number | null}} Source
 * @typedef {object} Call
 * @property {string} key
 * @property {string} name
 * @property {Record<string, any>} arguments
 * @property {"running" | "asking" | "done" | "failed" | "stopped"} state
 * @property {Record<string, any> | null} result
 * @property {Source | null} subject
 * @typedef {object} Turn
 * @property {string} id
 * @property {string} question
 * @property {"working" | "done" | "stopped" | "failed" | "searched" | "scrubbed"} state
 * @property {string | null} tab
 * @property {string} notice
 * @property {Array<{text: string, calls: Call[]}>} rounds
 * @property {Source[]} sources
 *
 * @typedef {object} Actions
 * @property {(id: string) => void} show
 * @property {(key: string, allow: boolean) => void} decide
 * @property {() => void} resume
 * @property {() => void} setUp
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

/**
 * @param {Turn} turn
 * @param {{latest: boolean, ownTab: boolean}} place
 * @param {Actions} actions
 */
export function drawTurn(turn, place, actions) {
  return html`<div class="turn">
    ${
      turn.question &&
      html`<p class="question prose"><span class="visually-hidden">You: </span>${turn.question}</p>`
    }
    ${turn.state === "searched" ? searchOutcome(turn) : rounds(turn, actions)}
    ${turn.state === "working" ? progress(turn, place.ownTab, actions) : sources(turn, actions)}
    ${ending(turn, place.latest, actions)}
  </div>`;
}

/** @param {Turn} turn */
function searchOutcome(turn) {
  const result = turn.rounds[0].calls[0].result;
  if (!result?.ok) return notice("error", result?.error.message);
  const outcome = turn.sources.length ? "these are the best matching entries" : "I only searched";
  return html`<p>
    No model is set up, so ${outcome}. ${turn.sources.length ? nothing : "No entry matches."}
    <span class="muted">${result.degraded}</span>
  </p>`;
}

/** @param {Turn} turn @param {Actions} actions */
function rounds(turn, actions) {
  /** @type {import("../markdown.js").Cite} */
  const cite = (id, label) => {
    const number = turn.sources.findIndex((source) => source.id === id) + 1;
    const words = /^\W*\d*\W*$/.test(label) ? "" : label;
    // A model may cite an entry that it was never shown.
    if (!number) return words;
    const show = () => actions.show(id);
    const showOnEnter = (/** @type {KeyboardEvent} */ event) => event.key === "Enter" && show();
    // Not a button, after which a line may always break and strand the full stop.
    return html`${words}<span role="link" tabindex="0" class="citation"
      aria-label="Show entry ${number}" @click=${show} @keydown=${showOnEnter}>${number}</span>`;
  };
  return turn.rounds.map(
    ({ text, calls }) => html`
      ${text && html`<div class="answer">${markdown(text, cite)}</div>`}
      ${calls.map((call) => [toolCall(call), call.state === "asking" ? ask(call, actions) : nothing])}
    `,
  );
}

/** @param {Call} call */
function toolCall(call) {
  const { query, text, append } = call.arguments;
  const gist = query ?? text ?? append ?? call.subject?.text;
  const known = Object.hasOwn(TOOL_ICONS, call.name);
  return html`<details class="call ${call.state}">
    <summary>
      ${icon(known && call.state !== "failed" ? TOOL_ICONS[call.name] : "warning")}
      <code>${call.name}</code>
      <span class="gist">${typeof gist === "string" ? gist : nothing}</span>
      <span class="outcome">${outcome(call)}</span>
    </summary>
    <pre>${JSON.stringify({ arguments: call.arguments, result: call.result }, null, 2)}</pre>
  </details>`;
}

/** @param {Call} call */
function outcome({ state, name, result, subject }) {
  if (state === "done") {
    const count = result?.entries?.length ?? result?.count;
    if (name === "forget_lore") return "moved to the bin";
    if (name === "record_lore") return result?.duplicate ? "already known" : "saved";
    return name === "revise_lore" ? "revised" : `${count ?? 0} found`;
  }
  if (state === "failed") return subject ? "not forgotten" : "failed";
  return { running: "running…", asking: "waiting for you", stopped: "stopped" }[state];
}

/** @param {Call} call @param {Actions} actions */
function ask({ key, subject }, actions) {
  return html`<div class="card stack ask" role="group" aria-labelledby="ask-${key}">
    <p id="ask-${key}"><strong>Forget this entry?</strong></p>
    <blockquote class="prose">${subject?.text}</blockquote>
    <p class="muted small">It goes to the bin, where you can restore it for 30 days.</p>
    <div class="row">
      <button type="button" class="primary danger" @click=${() => actions.decide(key, true)}>
        Forget
      </button>
      <button type="button" @click=${() => actions.decide(key, false)}>Keep</button>
    </div>
  </div>`;
}

/** @param {Turn} turn @param {boolean} ownTab @param {Actions} actions */
function progress(turn, ownTab, actions) {
  if (turn.rounds.at(-1)?.calls.some((call) => call.state === "asking")) return nothing;
  if (ownTab) return html`<p class="thinking muted small">${turn.notice || "Thinking…"}</p>`;
  const takeOver = html`<button type="button" @click=${actions.resume}>Continue here</button>`;
  return notice("info", "This answer was begun in another tab.", takeOver);
}

/** @param {Turn} turn @param {Actions} actions */
function sources(turn, actions) {
  if (!turn.sources.length) return nothing;
  const searched = turn.state === "searched";
  /** @param {Source} source @param {number} index */
  const row = ({ id, text, relevance }, index) => html`<li>
    <button type="button" class="source" @click=${() => actions.show(id)}>
      <span class="citation">${index + 1}</span>
      <span class="source-text">${text}</span>
      ${searched && relevance !== null ? html`<span>${Math.round(relevance * 100)}%</span>` : nothing}
    </button>
  </li>`;
  return html`<ol class="plain sources ${searched ? "matches" : ""}"
    aria-label=${searched ? "Best matching entries" : "Entries used"}>${turn.sources.map(row)}</ol>`;
}

/** @param {Turn} turn @param {boolean} latest @param {Actions} actions */
function ending(turn, latest, actions) {
  if (!turn.notice || turn.state === "working") return nothing;
  if (turn.state !== "failed" || !latest) return html`<p class="muted small">${turn.notice}</p>`;
  return notice(
    "error",
    turn.notice,
    html`<button type="button" @click=${actions.resume}>Try again</button>
      <button type="button" @click=${actions.setUp}>Open set-up</button>`,
  );
}
