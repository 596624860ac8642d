import { css, html, nothing, svg } from "lit";
import { byId, define, icon, property, state, WampElement } from "../base.js";
import { count, opening, relationName } from "../format.js";
import { gist } from "../markdown.js";
import { t } from "../words.js";
import { arrange, BOX, frame, routes } from "./graph-layout.js";

/** @typedef {import("./graph-layout.js").Node} Node */
/** @typedef {import("./graph-layout.js").Edge} Edge */
/** @typedef {ReturnType<typeof routes>[number]} Route */

const ZOOM_STEP = 1.3;
/** Below this scale labels cannot be read, so the first view shows a part instead of the whole. */
const READABLE = 0.72;
const LINE = 19;
/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/** Up to two short lines, as SVG does not wrap. @param {string} text */
function labelLines(text) {
  const words = gist(text, 3 * LINE);
  const first = new RegExp(`^.{1,${LINE}}(?= |$)|^.{${LINE}}`, "u").exec(words)?.[0] ?? "";
  return [first, opening(words.slice(first.length), LINE - 1)].filter(Boolean);
}

/** Draws nodes and edges, to be dragged and zoomed. Sends `wamp-pick` with a node's id. */
class GraphCanvas extends WampElement {
  /** @type {{nodes: Node[], edges: Edge[]}} */
  @property() accessor graph = { nodes: [], edges: [] };
  @property() accessor picked = "";
  @state() accessor camera = { x: 0, y: 0, scale: 1 };

  static styles = css`
    :host {
      position: relative;
      overflow: clip;
      border: 1px solid var(--line);
      border-radius: var(--radius);
      background: var(--surface);
    }
    .canvas {
      position: absolute;
      width: 100%;
      height: 100%;
      cursor: grab;
      touch-action: none;
      user-select: none;
    }
    text { font-size: 12px; text-anchor: middle; }
    .edge path { fill: none; stroke: var(--line-strong); stroke-width: 1.25; marker-end: url(#arrow); }
    .edge.undirected path { marker-end: none; }
    marker path { fill: var(--muted); }
    .edge text {
      fill: var(--muted);
      stroke: var(--surface);
      stroke-width: 6px;
      stroke-linejoin: round;
      paint-order: stroke;
      font-size: 11px;
    }
    .edge.near path { stroke: var(--accent); }
    .edge.near text { fill: var(--accent); font-weight: 500; }
    .node { fill: var(--text); cursor: pointer; outline: none; }
    .node rect {
      fill: color-mix(in srgb, var(--accent) 8%, var(--surface));
      stroke: color-mix(in srgb, var(--accent) 35%, var(--surface));
    }
    .node.far { fill: var(--muted); }
    .node.far rect { fill: var(--surface); stroke: var(--line); }
    .node.superseded { fill: var(--muted); }
    .node.superseded rect { fill: var(--surface); stroke: var(--muted); stroke-dasharray: 4 3; }
    .node .standing {
      fill: var(--muted);
      stroke: var(--surface);
      stroke-width: 5px;
      paint-order: stroke;
      font-size: 10px;
    }
    .node:hover rect { stroke: var(--accent); }
    .node[aria-pressed="true"] { fill: var(--on-accent); }
    .node[aria-pressed="true"] rect { fill: var(--accent); }
    .node:focus-visible rect { stroke: var(--text); stroke-width: 2; }
    .zoom {
      position: absolute;
      inset: 8px 8px auto auto;
      gap: 0;
      border: 1px solid var(--line);
      border-radius: var(--small-radius);
      background: var(--surface);
    }
  `;

  /** @type {Map<string, import("./graph-layout.js").Point>} */
  #places = new Map();
  /** @type {Route[]} */
  #routes = [];
  #shape = "";

  /** A refresh that changes no node or edge leaves the picture where the person put it. */
  willUpdate() {
    const { nodes, edges } = this.graph;
    const shape = [...nodes, ...edges].map(({ id }) => id).join();
    if (shape === this.#shape) return;
    this.#shape = shape;
    this.#places = arrange(nodes, edges, this.clientWidth / this.clientHeight || 1);
    this.#routes = routes(edges, (id) => this.#place(id));
    this.#fit();
    if (this.camera.scale >= READABLE) return;
    this.camera = { ...this.camera, ...this.#places.get(this.picked), scale: READABLE };
  }

  #fit() {
    this.camera = frame([...this.#places.values()], this.clientWidth, this.clientHeight);
  }

  /** @param {number} factor */
  #zoom(factor) {
    this.camera = { ...this.camera, scale: Math.min(3, Math.max(0.1, this.camera.scale * factor)) };
  }

  /** @param {number} right @param {number} down in pixels on the screen */
  #pan(right, down) {
    const { x, y, scale } = this.camera;
    this.camera = { x: x - right / scale, y: y - down / scale, scale };
  }

  /** @param {PointerEvent} event */
  #onDrag(event) {
    if (event.buttons === 1) this.#pan(event.movementX, event.movementY);
  }

  /** Browsers report a pinch as a wheel with Ctrl. @param {WheelEvent} event */
  #onWheel(event) {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    this.#zoom(ZOOM_STEP ** -Math.max(-1, Math.min(1, event.deltaY / 40)));
  }

  /** @param {KeyboardEvent} event @param {string} id */
  #onKey(event, id) {
    const arrow = ARROWS[event.key];
    if (arrow) this.#pan(arrow[0] * 40, arrow[1] * 40);
    else if (event.key === "Enter" || event.key === " ") this.emit("wamp-pick", { id });
    else return;
    event.preventDefault();
  }

  /** Brings a node into view when the keyboard reaches it. @param {string} id */
  #reveal(id) {
    const { x, y } = this.#place(id);
    const { camera } = this;
    const outside =
      Math.abs(x - camera.x) * camera.scale > this.clientWidth / 2 ||
      Math.abs(y - camera.y) * camera.scale > this.clientHeight / 2;
    if (outside) this.camera = { ...camera, x, y };
  }

  /** @param {string} id */
  #place(id) {
    return this.#places.get(id) ?? { x: 0, y: 0 };
  }

  /** @param {Route} route */
  #edge({ edge: { source, target, type, shared }, path, label: { x, y } }) {
    const near = this.picked === source || this.picked === target;
    const words = type ? opening(relationName(type), LINE) : near && count(shared ?? 0);
    const label = words ? svg`<text x=${x} y=${y + 4}>${words}</text>` : nothing;
    return svg`<g class="edge ${near ? "near" : ""} ${type ? "" : "undirected"}" aria-hidden="true">
      <path d=${path}></path>
      ${near || !this.picked ? label : nothing}
    </g>`;
  }

  /** @param {Node} node @param {boolean} far */
  #node({ id, text, superseded_by }, far) {
    const { x, y } = this.#place(id);
    const lines = labelLines(text);
    return svg`<g
      class="node ${far ? "far" : ""} ${superseded_by ? "superseded" : ""}" transform="translate(${x} ${y})"
      role="button" tabindex="0" aria-description=${gist(text, 200)} aria-pressed=${id === this.picked}
      @click=${() => this.emit("wamp-pick", { id })}
      @focus=${() => this.#reveal(id)}
      @keydown=${(/** @type {KeyboardEvent} */ event) => this.#onKey(event, id)}
    >
      <rect
        x=${-BOX.width / 2} y=${-BOX.height / 2} width=${BOX.width} height=${BOX.height} rx="9"
      ></rect>
      ${lines.map((line, index) => svg`<text y=${11.5 + 15 * index - 7.5 * lines.length}>${line} </text>`)}
      ${superseded_by && svg`<text class="standing" y=${BOX.height / 2 + 3.5}>${t("replaced")}</text>`}
    </g>`;
  }

  render() {
    const { graph, camera, picked } = this;
    const touching = graph.edges.filter(({ source, target }) => [source, target].includes(picked));
    const near = new Set(touching.flatMap(({ source, target }) => [source, target]));
    return html`
      <svg class="canvas" role="group" aria-label=${t("Graph of related entries")}
        @pointermove=${this.#onDrag} @wheel=${this.#onWheel}>
        <marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" orient="auto"
          markerWidth="7" markerHeight="7" markerUnits="userSpaceOnUse">
          <path d="M0 0 8 4 0 8z"></path>
        </marker>
        <svg x="50%" y="50%" overflow="visible">
          <g transform="scale(${camera.scale}) translate(${-camera.x} ${-camera.y})">
            ${this.#routes.map((route) => this.#edge(route))}
            ${byId(graph.nodes, (node) => this.#node(node, near.size > 0 && !near.has(node.id)))}
          </g>
        </svg>
      </svg>
      <div class="row zoom">
        <button class="icon-only" aria-label=${t("Zoom out")} data-repeats @click=${() => this.#zoom(1 / ZOOM_STEP)}>
          ${icon("minus")}
        </button>
        <button class="quiet" @click=${this.#fit}>${t("Fit")}</button>
        <button class="icon-only" aria-label=${t("Zoom in")} data-repeats @click=${() => this.#zoom(ZOOM_STEP)}>
          ${icon("plus")}
        </button>
      </div>
    `;
  }
}

define("wamp-graph-canvas", GraphCanvas);
