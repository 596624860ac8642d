import { html, nothing } from "lit";
import { byId } from "../base.js";

const GUESSED_HEIGHT = 110;
/** How far past the screen rows are drawn, in pixels. */
const MARGIN = 900;
const FEWEST_ROWS = 30;
/** More at once would hold up the site's own thread. The others keep their place and wait. */
const NEW_ROWS_IN_A_FRAME = 4;

/**
 * Draws only the rows near the screen, between two spacers that stand for the rest.
 *
 * Rows stay in normal flow, so the browser's own scroll anchoring keeps the person's place. Lit's
 * virtualizer positions them from a ResizeObserver, whose loop errors would reach the site's logs.
 *
 * @template {{id: string}} Item
 */
export class ListWindow {
  #host;
  #onReach;
  /** @type {Item[]} */
  #items = [];
  /** As last drawn, by id. @type {Map<string, number>} */
  #heights = new Map();
  #range = { first: 0, end: FEWEST_ROWS, above: 0, below: 0 };
  /** @type {Set<string>} */
  #drawn = new Set();
  #frame = 0;
  #connection = new AbortController();

  /**
   * @param {import("lit").LitElement} host whose parent scrolls
   * @param {(end: number) => void} onReach told how far down the list is drawn
   */
  constructor(host, onReach) {
    this.#host = host;
    this.#onReach = onReach;
    host.addController(this);
  }

  hostConnected() {
    this.#connection = new AbortController();
    const options = { passive: true, signal: this.#connection.signal };
    this.#host.parentElement?.addEventListener("scroll", () => this.#schedule(), options);
    addEventListener("resize", () => this.#schedule(), options);
  }

  hostDisconnected() {
    this.#connection.abort();
  }

  /** Through the CSSOM, since a strict CSP refuses a style attribute. */
  hostUpdated() {
    const [above, below] = this.#all(".unseen");
    above?.style.setProperty("height", `${this.#range.above}px`);
    below?.style.setProperty("height", `${this.#range.below}px`);
    for (const row of this.#all("[data-id]")) {
      const height = this.#heights.get(row.dataset.id ?? "") ?? GUESSED_HEIGHT;
      row.style.height = "waiting" in row.dataset ? `${height}px` : "";
    }
    this.#schedule();
  }

  /** @param {string} label @param {Item[]} items @param {(item: Item) => unknown} draw */
  render(label, items, draw) {
    this.#items = items;
    const { end } = this.#range;
    // A list that has just become short must not be drawn empty for a frame.
    const first = Math.min(this.#range.first, Math.max(0, items.length - FEWEST_ROWS));
    const near = items.slice(first, end);
    const ids = near.map(({ id }) => id);
    let allowance = NEW_ROWS_IN_A_FRAME;
    this.#drawn = new Set(ids.filter((id) => this.#drawn.has(id) || allowance-- > 0));
    /** @param {Item} item @param {number} index */
    const row = (item, index) => html`<div
      role="listitem" data-id=${item.id} aria-posinset=${first + index + 1} aria-setsize=${items.length}
      ?data-waiting=${!this.#drawn.has(item.id)}
    >${this.#drawn.has(item.id) ? draw(item) : nothing}</div>`;
    return html`<div>
      <div class="unseen"></div>
      <div role="list" aria-label=${label}>${byId(near, row)}</div>
      <div class="unseen"></div>
    </div>`;
  }

  /** @param {string} selector */
  #all(selector) {
    return /** @type {HTMLElement[]} */ ([...this.#host.renderRoot.querySelectorAll(selector)]);
  }

  #schedule() {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      this.#follow();
    });
  }

  #follow() {
    if (this.#all("[data-waiting]").length) this.#host.requestUpdate();
    const [start] = this.#all(".unseen");
    // In a closed panel nothing has a size.
    if (!start?.offsetParent) return;
    for (const row of this.#all("[data-id]")) {
      this.#heights.set(row.dataset.id ?? "", row.getBoundingClientRect().height);
    }
    const range = this.#rangeAt(-start.getBoundingClientRect().top);
    if (JSON.stringify(range) !== JSON.stringify(this.#range)) {
      this.#range = range;
      this.#host.requestUpdate();
    }
    this.#onReach(range.end);
  }

  /** @param {number} scrolled how much of the list lies above the screen */
  #rangeAt(scrolled) {
    const range = { first: 0, end: 0, above: 0, below: 0 };
    const lastFirst = this.#items.length - FEWEST_ROWS;
    let top = 0;
    for (const [index, { id }] of this.#items.entries()) {
      const height = this.#heights.get(id) ?? GUESSED_HEIGHT;
      if (top + height < scrolled - MARGIN && index < lastFirst) {
        range.first += 1;
        range.above += height;
      } else if (top < scrolled + innerHeight + MARGIN || index < range.first + FEWEST_ROWS) {
        range.end = index + 1;
      } else {
        range.below += height;
      }
      top += height;
    }
    const { first, end, above, below } = range;
    return {
      first,
      end: Math.max(end, first + FEWEST_ROWS),
      above: Math.round(above),
      below: Math.round(below),
    };
  }
}
