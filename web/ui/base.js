import { html, LitElement, nothing } from "lit";
import { property, state } from "lit/decorators.js";
import { focusedElement, tryFocus } from "./focus.js";
import { messageStyles } from "./messages.js";
import { controls } from "./styles/controls.js";
import { elements } from "./styles/elements.js";
import { layout } from "./styles/layout.js";
import { markdown } from "./styles/markdown.js";
import { tokens } from "./styles/tokens.js";
import { connected } from "./words.js";

export { property, state } from "lit/decorators.js";
export * from "./fields.js";
export { icon } from "./icons.js";
export { emptyState, errorNotice, notice } from "./messages.js";

/** @typedef {import("../shim/host.js").Host} Host */
/** @typedef {import("./messages.js").Failure} Failure */

/** The base of every element: it knows the host and the open space, and keeps its last failure. */
export class WampElement extends LitElement {
  /** Set by the parent before the element is connected. */
  @property({ attribute: false }) accessor host = /** @type {Host} */ ({});
  @property({ attribute: false }) accessor space = "";
  /** @type {Failure | null} */
  @state() accessor error = null;
  /** True for the time of `whileBusy`. */
  @state() accessor busy = false;

  /** Every element has the shared styles, beneath its own. @param {import("lit").CSSResultGroup} [own] */
  static finalizeStyles(own = []) {
    const shared = [tokens, elements, controls, messageStyles, markdown, layout];
    return LitElement.finalizeStyles([shared, own]);
  }

  /** @type {Array<() => void>} */
  #subscriptions = [];
  /** The element that drew this one. @type {WampElement | undefined} */
  #owner;
  /** The changes under way, each as its route and parameters. @type {Set<string>} */
  #changing = new Set();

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
   * Runs `work` unless the last is still under way, as when a slow engine makes the person press again.
   * @template T
   * @param {() => Promise<T>} work
   */
  async whileBusy(work) {
    if (this.busy) return undefined;
    this.busy = true;
    try {
      return await work();
    } finally {
      this.busy = false;
    }
  }

  /** As `request`, with a failure in `this.error`. @param {string} method @param {Record<string, unknown>} [params] */
  tryRequest(method, params) {
    return this.attempt(() => this.request(method, params));
  }

  /**
   * Makes a change and refreshes the views at once. Gives undefined if it failed, or if the same
   * change is still under way because a slow engine made the person press again.
   * @param {string} method
   * @param {Record<string, unknown>} [params]
   * @param {string | ((result: any) => string)} [done] what to tell the person
   * @param {string} [undoMethod] the route that takes it back, given the result's `undo`
   */
  async change(method, params, done, undoMethod) {
    const { host, space } = this;
    const key = JSON.stringify([space, method, params]);
    if (this.#changing.has(key)) return undefined;
    this.#changing.add(key);
    const result = await this.tryRequest(method, params);
    this.#changing.delete(key);
    this.emit("wamp-changed");
    if (result && done) {
      const undo = undoMethod
        ? () => host.request(undoMethod, { undo: result.undo }, { space })
        : undefined;
      this.toast(typeof done === "string" ? done : done(result), { undo, space });
    }
    return result;
  }

  /**
   * Hears a host event until the element is removed. Call it from `connectedCallback`.
   * @param {string} event
   * @param {(data: any) => void} listener
   */
  listen(event, listener) {
    this.onRemoval(this.host.on(event, listener));
  }

  /** Ends something that `connectedCallback` began. @param {() => void} end */
  onRemoval(end) {
    this.#subscriptions.push(end);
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

  /** @param {string} text @param {Omit<import("./frame/toasts.js").Toast, "text">} [undoing] */
  toast(text, undoing) {
    this.emit("wamp-toast", { text, ...undoing });
  }

  /** Puts a question to the person. @param {import("./frame/dialog.js").Question} question */
  ask(question) {
    this.emit("wamp-ask", question);
  }

  /** @param {string} id @param {string} [space] if it is not the open one */
  showEntry(id, space) {
    this.emit("wamp-show-entry", { id, space });
  }

  /** Whether the site shows a view, so that a link may lead there. @param {string} view @returns {boolean} */
  offers(view) {
    return this.#owner?.offers(view) ?? true;
  }

  /** @param {string} view @param {string} [id] what in it to show */
  go(view, id) {
    this.emit("wamp-show-view", { view, id });
  }

  /** A button that leads to another view, if the site shows it. @param {string} view @param {string} label */
  linkTo(view, label, look = "") {
    if (!this.offers(view)) return nothing;
    return html`<button class=${look} @click=${() => this.go(view)}>${label}</button>`;
  }

  /** One of the elements that this one has drawn. @param {string} selector @returns {any} */
  find(selector) {
    return this.renderRoot?.querySelector(selector);
  }

  /** Gives the keyboard to a control, once what has changed is drawn. @param {string} selector */
  async focusOn(selector) {
    if (this.isUpdatePending) await this.updateComplete;
    this.find(selector)?.focus();
  }

  /** Where the keyboard goes when its control has gone: the nearest heading that takes it. */
  catchFocus() {
    if (!tryFocus(this.find(':is(h2, h3)[tabindex="-1"]'))) this.#owner?.catchFocus();
  }

  /**
   * A control loses the keyboard when drawing removes it, disables it or only moves it.
   * @param {import("lit").PropertyValues} changed
   */
  update(changed) {
    const focused = this.shadowRoot?.activeElement && focusedElement();
    const byKeyboard = focused?.matches(":focus-visible");
    super.update(changed);
    if (!focused || focused.matches(":focus:not(:disabled)")) return;
    if (!tryFocus(focused, { preventScroll: !byKeyboard })) this.catchFocus();
  }

  connectedCallback() {
    super.connectedCallback();
    connected.add(this);
    const { host } = /** @type {ShadowRoot} */ (this.getRootNode());
    if (host instanceof WampElement) this.#owner = host;
  }

  disconnectedCallback() {
    super.disconnectedCallback();
    connected.delete(this);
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
