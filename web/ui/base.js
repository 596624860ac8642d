import { LitElement } from "lit";
import { messageStyles } from "./messages.js";
import { controls } from "./styles/controls.js";
import { elements } from "./styles/elements.js";
import { tokens } from "./styles/tokens.js";

export { icon } from "./icons.js";
export { emptyState, errorNotice, notice } from "./messages.js";

/** @typedef {import("../shim/host.js").Host} Host */
/** @typedef {import("./messages.js").Failure} Failure */

export const baseStyles = [tokens, elements, controls, messageStyles];

/**
 * The base of every element: it knows the host and the open space, and keeps its last failure.
 * Subclasses set reactive properties in their constructor, as class fields would hide Lit's accessors.
 */
export class WampElement extends LitElement {
  /** @type {import("lit").PropertyDeclarations} */
  static properties = {
    host: { attribute: false },
    space: { attribute: false },
    error: { state: true },
  };

  /** @type {import("lit").CSSResultGroup} */
  static styles = baseStyles;

  /** @type {Array<() => void>} */
  #subscriptions = [];
  /** The element that drew this one. @type {WampElement | undefined} */
  #owner;

  constructor() {
    super();
    /** Set by the parent before the element is connected. @type {Host} */
    this.host = /** @type {any} */ (undefined);
    this.space = "";
    /** @type {Failure | null} */
    this.error = null;
  }

  /**
   * Calls a route in this element's space.
   * @param {string} method
   * @param {Record<string, unknown>} [params]
   * @returns {Promise<any>}
   */
  request(method, params = {}) {
    return this.host.request(method, params, { space: this.space });
  }

  /**
   * Runs `work`; a failure lands in `this.error`, for `errorNotice`, and gives undefined.
   * @template T
   * @param {() => Promise<T>} work
   */
  async attempt(work) {
    this.error = null;
    try {
      return await work();
    } catch (error) {
      this.error = /** @type {Failure} */ (error);
      return undefined;
    }
  }

  /**
   * Hears a host event until the element is removed. Call it from `connectedCallback`.
   * @param {string} event
   * @param {(data: any) => void} listener
   */
  listen(event, listener) {
    this.#subscriptions.push(this.host.on(event, listener));
  }

  /**
   * Tells an ancestor, through any shadow roots, even if a refresh has just removed this element.
   * @param {string} type
   * @param {unknown} [detail]
   */
  emit(type, detail) {
    if (!this.isConnected && this.#owner) this.#owner.emit(type, detail);
    else this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));
  }

  connectedCallback() {
    super.connectedCallback();
    const { host } = /** @type {ShadowRoot} */ (this.getRootNode());
    if (host instanceof WampElement) this.#owner = host;
  }

  disconnectedCallback() {
    super.disconnectedCallback();
    for (const unsubscribe of this.#subscriptions.splice(0)) unsubscribe();
  }
}

/**
 * Defines an element once: a page may load two copies of the script.
 * @param {string} name
 * @param {CustomElementConstructor} element
 */
export function define(name, element) {
  if (!customElements.get(name)) customElements.define(name, element);
}
