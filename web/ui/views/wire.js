import { css, html, nothing } from "lit";
import { repeat } from "lit/directives/repeat.js";
import { define, emptyState, icon, state } from "../base.js";
import { dateFormat } from "../format.js";
import { heading, View } from "../view.js";
import { t } from "../words.js";

/**
 * @typedef {object} WireCall
 * @property {number} number
 * @property {number} at
 * @property {string} target
 * @property {string[]} tables
 * @property {number} status
 * @property {number} ms
 * @property {number[]} distances of a vector search's results, nearest first
 * @property {unknown} request
 * @property {unknown} reply
 */
/** @typedef {{calls: WireCall[]}} Log */

const clockTime = dateFormat({ timeStyle: "medium", hourCycle: "h23" });

/** Indented JSON, but with each attribute value, such as `{"S": "text"}`, on one line. @param {unknown} body */
function pretty(body) {
  return JSON.stringify(body, null, 2).replace(/\{\n\s*("[A-Z]+": .*)\n\s*\}/g, "{$1}");
}

/**
 * Every request to the engine, newest first.
 * @extends {View<Log>}
 */
class WireView extends View {
  /** Only the bodies of these calls are drawn. @type {Set<number>} */
  @state() accessor opened = new Set();

  static styles = css`
    ol.card { padding: 0; overflow: hidden; }
    li + li { border-top: 1px solid var(--line); }
    summary {
      gap: 10px;
      padding: 8px 14px 8px 10px;
      font-size: 0.87em;
      font-variant-numeric: tabular-nums;
      outline-offset: -2px;
      white-space: nowrap;
    }
    summary:hover { background: var(--wash); }
    summary .icon { color: var(--muted); }
    [open] > summary .icon { rotate: 90deg; }
    summary code { font-size: 0.95em; }
    .failed { color: var(--danger); }
    .ms { min-width: 4em; text-align: end; }
    .bodies {
      display: grid;
      grid-template-columns: repeat(auto-fit, minmax(min(100%, 300px), 1fr));
      gap: 10px;
      padding: 4px 14px 14px;
    }
    .distances { grid-column: 1 / -1; }
    h3 { margin-bottom: 4px; color: var(--muted); font-size: 0.83em; }
    pre { max-height: 380px; overflow: auto; font-size: 0.78em; }
    @media (max-width: 480px) {
      .at { display: none; }
    }
  `;

  get mayBeStale() {
    return true;
  }

  load() {
    return this.request("wire.show");
  }

  /** @param {number} number @param {boolean} open */
  #toggle(number, open) {
    if (open) this.opened.add(number);
    else this.opened.delete(number);
    this.requestUpdate();
  }

  /** @param {WireCall} call */
  #bodies({ request, reply, distances }) {
    const raw = html`<div class="distances">
      <h3>${t("Raw distances")}</h3>
      <pre>${distances.map((distance) => distance.toFixed(4)).join("  ")}</pre>
    </div>`;
    return html`<div class="bodies">
      ${distances.length ? raw : nothing}
      <div><h3>${t("Request")}</h3><pre tabindex="0">${pretty(request)}</pre></div>
      <div><h3>${t("Reply")}</h3><pre tabindex="0">${pretty(reply)}</pre></div>
    </div>`;
  }

  /** @param {WireCall} call */
  #call(call) {
    const { number, at, target, tables, status, ms, distances } = call;
    const nearest = distances.length
      ? `, ${t("distance {distance}", { distance: distances[0].toFixed(3) })}`
      : "";
    return html`<li>
      <details @toggle=${(/** @type {any} */ event) => this.#toggle(number, event.target.open)}>
        <summary class="line">
          ${icon("right")}
          <code class="spacer ellipsis"><strong>${target}</strong> <span class="muted">${tables.join(", ")}${nearest}</span></code>
          <span class=${status === 200 ? "muted" : "failed"}>${status}</span>
          <span class="ms">${ms.toFixed(1)} ms</span>
          <span class="at muted">${clockTime(at)}</span>
        </summary>
        ${this.opened.has(number) ? this.#bodies(call) : nothing}
      </details>
    </li>`;
  }

  /** @param {WireCall[]} calls */
  #calls(calls) {
    if (!calls.length)
      return emptyState(
        "code",
        t("No calls yet"),
        t("Add or search for an entry, and look again."),
      );
    return html`<ol class="plain card" aria-label=${t("Calls")}>
      ${repeat(
        calls,
        ({ number }) => number,
        (call) => this.#call(call),
      )}
    </ol>`;
  }

  render() {
    return html`<div class="column">
      ${heading(
        t("Requests"),
        t(
          "The latest DynamoDB requests that your memory answered, newest first. Vectors are folded.",
        ),
        html`<button @click=${() => this.tryRequest("wire.clear").then(this.reload)}>${t("Clear")}</button>`,
      )}
      ${this.failure()} ${this.data && this.#calls(this.data.calls)}
    </div>`;
  }
}

define("wamp-wire-view", WireView);
