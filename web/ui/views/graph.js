import { css, html, nothing } from "lit";
import { define, emptyState, state } from "../base.js";
import { count } from "../format.js";
import { gist } from "../markdown.js";
import { heading, View } from "../view.js";
import "./graph-canvas.js";
import { t } from "../words.js";

/**
 * @typedef {object} Graph
 * @property {import("./graph-layout.js").Node[]} nodes
 * @property {import("./graph-layout.js").Edge[]} edges
 * @property {boolean} more some relations are left out
 * @property {boolean} ofNames the nodes are names, joined by the entries that they share
 */

/**
 * The related entries of a space, or its names; or those around one of them.
 * @extends {View<Graph>}
 */
class GraphView extends View {
  @state() accessor centre = "";
  @state() accessor picked = "";
  /** Until the person chooses, names are drawn where there are no relations. */
  @state() accessor wanted = "";

  static styles = css`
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
  `;

  inputs = ["centre", "wanted"];

  /** @param {import("lit").PropertyValues} changed */
  willUpdate(changed) {
    if (changed.has("entryId") || changed.has("space")) this.centre = this.picked = this.entryId;
    super.willUpdate(changed);
  }

  async load() {
    const { centre, wanted } = this;
    if (wanted !== "names") {
      const related = await this.request("graph.draw", { centre });
      if (wanted || centre || related.nodes.length) return { ...related, ofNames: false };
    }
    const named = await this.request("names.draw", { centre });
    return { ...named, ofNames: Boolean(wanted || named.nodes.length) };
  }

  /** @param {"names" | "relations"} wanted @param {string} [centre] */
  #draw(wanted, centre = "") {
    Object.assign(this, { wanted, centre, picked: centre });
  }

  /** @param {string} name */
  #pickedName(name) {
    const open = html`<button @click=${() => this.go("names", name)}>${t("Everything about {name}", { name })}</button>`;
    return html`<div class="card row">
      ${this.offers("names") ? open : nothing}
      <button class="quiet" @click=${() => this.#draw("names", name)}>${t("Explore from here")}</button>
    </div>`;
  }

  /** @param {Graph} graph */
  #kinds({ ofNames }) {
    return html`<div class="row" role="group" aria-label=${t("What to draw")}>
      <button class="chip" aria-pressed=${ofNames} @click=${() => this.#draw("names")}>${t("Names")}</button>
      <button class="chip" aria-pressed=${!ofNames} @click=${() => this.#draw("relations")}>${t("Relations")}</button>
    </div>`;
  }

  /** @param {Graph} graph */
  #pickedEntry({ nodes, ofNames }) {
    const node = nodes.find(({ id }) => id === this.picked);
    if (!node) return nothing;
    if (ofNames) return this.#pickedName(node.id);
    const { id, text, superseded_by } = node;
    return html`<div class="card stack">
      ${superseded_by && html`<p class="meta">${t("Replaced by a newer entry")}</p>`}
      <p class="prose clamp" dir="auto">${gist(text, 600)}</p>
      <div class="row">
        <button @click=${() => this.showEntry(id)}>${t("Open entry")}</button>
        <button class="quiet" @click=${() => (this.centre = id)}>${t("Explore from here")}</button>
      </div>
    </div>`;
  }

  /** @param {Graph} graph */
  #drawing(graph) {
    if (!graph.nodes.length && graph.ofNames) {
      const why = t("Names are joined here when one entry holds them both.");
      return emptyState("graph", t("No names appear together yet"), why);
    }
    if (!graph.nodes.length) {
      return emptyState(
        "graph",
        t("No relations yet"),
        t(
          "An assistant can relate one entry to another, and so can you, from an entry's history and relations.",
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
  #summary({ nodes, edges, more, ofNames }) {
    if (ofNames) {
      return more
        ? t("Who appears with whom most. Explore from a name to reach the rest.")
        : t("Who appears with whom. Choose a name to read about it.");
    }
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
      ${data && this.#kinds(data)} ${this.failure()}
      ${data && this.#drawing(data)}
    </div>`;
  }
}

define("wamp-graph-view", GraphView);
