import { css, html, nothing } from "lit";
import { define, emptyState, errorNotice } from "../base.js";
import { count } from "../format.js";
import { gist } from "../markdown.js";
import { heading, View, viewStyles } from "../view.js";
import "./graph-canvas.js";
import { t } from "../words.js";

/**
 * @typedef {object} Graph
 * @property {import("./graph-layout.js").Node[]} nodes
 * @property {import("./graph-layout.js").Edge[]} edges
 * @property {boolean} more some relations are left out
 */

/**
 * The related entries of a space, or those around one entry.
 * @extends {View<Graph>}
 */
class GraphView extends View {
  static properties = {
    entryId: { attribute: false },
    centre: { state: true },
    picked: { state: true },
  };

  static styles = [
    viewStyles,
    css`
      :host { height: 100%; }
      .column {
        position: relative;
        gap: 12px;
        max-width: 1100px;
        height: 100%;
        min-height: 520px;
        padding-bottom: var(--gutter);
      }
      wamp-graph-canvas { flex: 1; }
      .picked {
        position: absolute;
        inset: auto calc(var(--gutter) + 10px) calc(var(--gutter) + 10px);
      }
      .picked .card { box-shadow: var(--shadow); }
      .picked .prose {
        display: -webkit-box;
        overflow: hidden;
        -webkit-box-orient: vertical;
        -webkit-line-clamp: 3;
      }
    `,
  ];

  inputs = ["centre"];

  constructor() {
    super();
    this.entryId = "";
    this.centre = "";
    this.picked = "";
  }

  /** @param {import("lit").PropertyValues} changed */
  willUpdate(changed) {
    if (changed.has("entryId") || changed.has("space")) this.centre = this.picked = this.entryId;
    super.willUpdate(changed);
  }

  load() {
    return this.request("graph.draw", { centre: this.centre });
  }

  /** @param {Graph} graph */
  #pickedEntry({ nodes }) {
    const node = nodes.find(({ id }) => id === this.picked);
    if (!node) return nothing;
    const { id, text, superseded_by } = node;
    return html`<div class="card stack">
      ${superseded_by && html`<p class="meta">${t("Superseded by a newer entry")}</p>`}
      <p class="prose" dir="auto">${gist(text, 600)}</p>
      <div class="row">
        <button @click=${() => this.emit("wamp-show-entry", { id })}>${t("Open entry")}</button>
        <button class="quiet" @click=${() => (this.centre = id)}>${t("Explore from here")}</button>
      </div>
    </div>`;
  }

  /** @param {Graph} graph */
  #drawing(graph) {
    if (!graph.nodes.length) {
      return emptyState(
        "graph",
        t("No relations yet"),
        t(
          "An agent can relate one entry to another, and so can you, from an entry's history and relations.",
        ),
      );
    }
    /** @param {CustomEvent} event */
    const pick = ({ detail: { id } }) => {
      this.picked = id === this.picked ? "" : id;
    };
    return html`
      <wamp-graph-canvas .graph=${graph} .picked=${this.picked} @wamp-pick=${pick}></wamp-graph-canvas>
      <div class="picked" aria-live="polite">${this.#pickedEntry(graph)}</div>
    `;
  }

  /** @param {Graph} graph */
  #summary({ nodes, edges, more }) {
    const [entries, relations] = [
      count(nodes.length),
      count(edges.length, "relation", "relations"),
    ];
    const hint = more
      ? t("There are more: explore from an entry to reach them.")
      : t("Choose an entry to read it, or drag to look around.");
    return `${t("{entries} and {relations}.", { entries, relations })} ${hint}`;
  }

  render() {
    const { data } = this;
    const summary = data?.nodes.length
      ? this.#summary(data)
      : t("How entries relate to one another.");
    const everything = html`<button @click=${() => (this.centre = "")}>${t("Show all")}</button>`;
    return html`<div class="column">
      ${heading(t("Graph"), summary, this.centre ? everything : nothing)}
      ${errorNotice(this.error, this.reload)} ${data && this.#drawing(data)}
    </div>`;
  }
}

define("wamp-graph-view", GraphView);
