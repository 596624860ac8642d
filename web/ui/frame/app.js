import { html, nothing } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { SAMPLE_SPACE } from "../../shim/host.js";
import { define, icon, iconButton, state, WampElement } from "../base.js";
import { draftsOf } from "../codex/drafts.js";
import { focusedElement, tryFocus } from "../focus.js";
import { takeLinkFromAddress } from "../sync/offer.js";
import { dropped } from "../transfer/folder.js";
import { address, addressedPlace } from "./address.js";
import { appStyles } from "./app-styles.js";
import "./dialog.js";
import "./loading.js";
import "./menu.js";
import { places, tabs } from "./navigation.js";
import "./notices.js";
import { Refresher } from "./refresher.js";
import "./shield.js";
import "./spaces.js";
import "./toasts.js";
import { connected, language, t, useWords } from "../words.js";
import { chosenViews, drawView, VIEWS } from "./views.js";

const COUNT_AFTER_MS = 600; // so that counting never delays what the person is waiting for

/**
 * The Enter or Escape that ends composing Japanese or Chinese text is not meant for us. Before
 * version 27, Safari marks it only by its key code.
 * @param {KeyboardEvent} event
 */
function keepFromShortcuts(event) {
  if (event.isComposing || event.keyCode === 229) event.stopPropagation();
}

/** The whole interface: the frame, the open view, and what the views ask of it through events. */
export class App extends WampElement {
  @state() accessor layout = "compact";
  @state() accessor view = "codex";
  @state() accessor entryId = "";
  /** @type {import("./spaces.js").Space[]} */
  @state() accessor spaces = [];
  /** How many entries wait in the open space's bin. */
  @state() accessor binned = 0;
  /** How many guesses wait in its review. */
  @state() accessor toReview = 0;
  /** A space that was found deleted while it was open. The tab stays there until the person leaves. */
  @state() accessor deletedSpace = "";
  @state() accessor revision = 0;
  @state() accessor ready = false;
  /** Rises when the store is switched or erased, to rebuild every view from nothing. */
  @state() accessor generation = 0;

  static styles = appStyles;

  /** True on the codex page, false in a site's panel. */
  page = false;
  sample = false;
  /** In a drawer, which can be closed. */
  closable = false;
  /** Takes the place of the script tag's `data-views`. @type {string | undefined} */
  views = undefined;

  /** The views that the site shows. @type {string[]} */
  offered = [];

  /** The one that the person starts in. */
  #home = "";
  #opened = new Set();
  /** Where "Back" leads from an entry. */
  #cameFrom = "codex";
  /** The name whose page that was, if it was one. */
  #name = "";
  /** The control there that opened the entry. @type {HTMLElement | null} */
  #opener = null;
  #refresher = new Refresher(() => this.#refresh());
  #resizes = new ResizeObserver(([{ contentRect }]) => {
    this.#refresher.hold("closed", !contentRect.width);
    this.#reviewCounter.hold("closed", !contentRect.width);
    // In the next frame: resizing children from inside an observer makes browsers report a loop.
    if (contentRect.width) requestAnimationFrame(() => this.#fit(contentRect.width));
  });

  constructor() {
    super();
    this.#answer("wamp-changed", () => this.#refresher.now());
    this.#answer("wamp-turn", ({ active }) => this.#refresher.hold("turn", active));
    this.#answer("wamp-toast", (toast) => this.find("wamp-toasts").show(toast));
    this.#answer("wamp-ask", (question) => this.find("wamp-dialog").show(question));
    this.#answer("wamp-menu", (menu) => this.find("wamp-menu").show(menu));
    this.#answer("wamp-show-view", ({ view, id }) => this.#show(view, id));
    this.#answer("wamp-back", () =>
      this.#show(this.#cameFrom, this.#cameFrom === "names" ? this.#name : this.entryId),
    );
    this.#answer("wamp-show-entry", ({ id, space }) => {
      if (space && space !== this.space) this.#switchTo(space);
      if (this.view !== "entry") [this.#cameFrom, this.#opener] = [this.view, focusedElement()];
      this.#show("entry", id);
    });
    this.addEventListener("click", (event) => this.shield?.follow(event), { capture: true });
    this.addEventListener("keydown", keepFromShortcuts, { capture: true });
  }

  connectedCallback() {
    super.connectedCallback();
    this.space = this.host.space;
    if (!this.#home) {
      const chosen = chosenViews(this.views ?? this.host.views, this.page);
      [this.offered, this.#home] = [chosen.offered, chosen.home];
      this.#open(this.#home);
    }
    useWords(this.host.words);
    this.listen("words", () => useWords(this.host.words));
    if (!this.closable) this.#fit(this.clientWidth);
    if (this.page) {
      takeLinkFromAddress();
      addEventListener("popstate", this.#followAddress);
      this.onRemoval(() => removeEventListener("popstate", this.#followAddress));
    }
    this.#resizes.observe(this);
    this.onRemoval(() => this.#resizes.disconnect());
    this.listen("changed", () => this.#refresher.soon());
    this.listen("learning", () => this.#reviewCounter.soon());
    this.listen("erased", () => this.#refresher.now());
    this.listen("space", () => this.#enter(this.host.space));
    this.listen("reset", () => this.#reset());
    this.listen("resumed", () => this.#resume());
    this.listen("reconnected", () => this.#reconnect());
    // A site that swaps its body's content puts the panel back later, having missed changes.
    if (this.ready) this.#refresher.now();
    else this.#start();
  }

  /** @returns {import("./shield.js").Shield | null} */
  get shield() {
    return this.find("wamp-shield");
  }

  /** @param {string} view or "sample" */
  offers(view) {
    return view === "sample" ? this.sample : this.offered.includes(view);
  }

  catchFocus() {
    tryFocus(this.find(".view.open"));
  }

  /** @param {string} type @param {(detail: any) => unknown} handle */
  #answer(type, handle) {
    this.addEventListener(type, (event) => {
      event.stopPropagation();
      handle(/** @type {CustomEvent} */ (event).detail);
    });
  }

  #start = () =>
    this.attempt(async () => {
      await this.#loadSpaces();
      this.ready = true;
      if (!this.page) return;
      // The tab does not remember the sample, which is this page's alone.
      if (addressedPlace().space === SAMPLE_SPACE) this.#returnTo(SAMPLE_SPACE);
      this.#followAddress();
    });

  async #loadSpaces() {
    const { space } = this;
    const { spaces, binned } = await this.request("spaces.show");
    if (space !== this.space) return;
    const others = this.spaces.filter(({ id }) => id !== space);
    Object.assign(this, { spaces, binned });
    this.#reviewCounter.soon();
    const exists = (/** @type {string} */ wanted) => this.spaces.some(({ id }) => id === wanted);
    // The toasts of a deleted space quote what has been erased, and can undo nothing.
    for (const { id } of others) if (!exists(id)) this.find("wamp-toasts").clear(id);
    if (!exists(SAMPLE_SPACE)) {
      // Any tab may have cleared it. What was being written there goes where its entries went.
      draftsOf(this.host).move(SAMPLE_SPACE, "default");
      if (space === SAMPLE_SPACE) this.host.space = "default";
    }
    this.deletedSpace = exists(this.space) ? "" : this.space;
    // New tabs start in the space that was picked last.
    if (this.host.local.get("space") === this.deletedSpace) this.host.local.set("space");
  }

  /** The hub is back, so nothing may go on saying that it does not answer. */
  #reconnect() {
    for (const element of connected) if (element.error?.unanswered) element.error = null;
    if (!this.ready) this.#start();
  }

  #reviewCounter = new Refresher(async () => {
    const { space } = this;
    if (!this.offers("review")) return;
    this.#reviewCounter.hold("busy", true);
    // The open view shows a failure.
    const counted = await this.request("review.count").catch(() => ({ count: 0 }));
    if (space === this.space) this.toReview = counted.count;
    this.#reviewCounter.hold("busy", false);
  }, COUNT_AFTER_MS);

  #refresh() {
    this.revision += 1;
    // A failure here is the open view's too, and it shows it.
    if (this.ready) this.attempt(() => this.#loadSpaces());
  }

  /** @param {string} space */
  #enter(space) {
    if (space === this.space) return;
    this.space = space;
    if (!this.ready) return; // The address has yet to be followed.
    this.#show(this.view === "entry" ? this.#home : this.view, "", false);
    this.#refresher.now();
  }

  /** Other pages of this tab may have changed anything, the open space and the drafts included. */
  #resume() {
    this.find("wamp-toasts").clear();
    this.find("wamp-dialog").close();
    this.#enter(this.host.space);
    this.#refresher.now();
  }

  #reset() {
    this.find("wamp-toasts")?.clear();
    this.find("wamp-dialog")?.close();
    this.spaces = [];
    this.#refresher.hold("turn", false);
    this.generation += 1;
    this.space = this.host.space;
    this.#show(this.#home, "", false);
    this.#refresher.now();
  }

  /** @param {number} width */
  #fit(width) {
    this.layout = width < 780 ? "compact" : width < 1200 ? "medium" : "wide";
  }

  /** @param {string} view @param {string} [entryId] @param {boolean} [isStep] as for `address` */
  #show(view, entryId = "", isStep = true) {
    this.#open(view, entryId);
    const place = { view: this.view, id: this.entryId, space: this.space, from: this.#cameFrom };
    if (this.page) address(place, isStep);
  }

  #followAddress = () => {
    takeLinkFromAddress();
    const { view, id, space = this.space, from = this.#home } = addressedPlace();
    this.find("wamp-dialog")?.close();
    this.#cameFrom = from;
    if (id) this.#returnTo(space);
    if (view === "entry" ? id : this.offered.includes(view)) this.#open(view, id);
    else this.#open(this.#home);
  };

  /** Opens a space that the address names, if it is still there. @param {string} space */
  #returnTo(space) {
    if (space !== this.space && this.spaces.some(({ id }) => id === space)) this.#switchTo(space);
  }

  /** Opens another space without leaving the view. @param {string} space */
  #switchTo(space) {
    this.host.space = this.space = space;
    this.#refresher.now();
  }

  /** @param {string} view @param {string} [entryId] */
  #open(view, entryId = "") {
    [this.view, this.entryId] = [view, VIEWS[view].hasId ? entryId : ""];
    if (view === "names") this.#name = entryId;
    this.#opened.add(view);
  }

  /** @param {import("lit").PropertyValues} changed */
  updated(changed) {
    // The control that led here is gone or hidden, so the keyboard goes on from the new view.
    const moved = !changed.has("ready") && (changed.get("view") || changed.get("entryId"));
    const focused = this.shadowRoot?.activeElement;
    if (!moved || focused?.closest("header, nav")) return;
    if (!focused && document.activeElement !== document.body) return;
    const isBack = changed.get("view") === "entry" && this.view === this.#cameFrom;
    if (!isBack || !tryFocus(this.#opener)) this.catchFocus();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const [target] = event.composedPath();
    const typing = target instanceof Element && target.matches("input:read-write, textarea");
    const undo = (event.ctrlKey || event.metaKey) && event.key === "z";
    if (undo && !typing && this.find("wamp-toasts")?.undoLatest()) event.preventDefault();
  }

  /** A file dropped on any view goes to the one that imports. @param {DragEvent} event */
  async #onDrag(event) {
    if (!this.ready || !this.offers("transfer") || event.defaultPrevented) return;
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (event.type !== "drop" || !event.dataTransfer.files.length) return;
    const file = dropped(event.dataTransfer);
    this.#show("transfer");
    await this.updateComplete;
    this.find("wamp-transfer-view").takeDropped(file);
  }

  #header() {
    const close = iconButton("close", t("Close"), () => this.emit("wamp-close"));
    return html`<header>
      <h1><span class="mark">${icon("book")}</span> ${t("Memory")}</h1>
      <wamp-spaces
        .host=${this.host} .space=${this.space} .spaces=${this.spaces}
        .deleted=${this.deletedSpace === this.space} ?inert=${!this.ready}
      ></wamp-spaces>
      ${this.closable ? close : nothing}
    </header>`;
  }

  /** @param {string} name */
  #layer(name) {
    const open = name === this.view;
    // So that the person sees the entries change as they chat.
    const beside =
      name === "codex" && this.view === "scribe" && this.layout === "wide" && this.offers(name);
    if (!beside && !this.#opened.has(name)) return nothing;
    return html`<section
      class="view ${open ? "open" : ""} ${beside ? "beside" : ""}"
      tabindex="-1"
      ?inert=${!open && !beside}
    >${drawView(this, name)}</section>`;
  }

  #views() {
    const { host, space, spaces, revision, view } = this;
    return html`${tabs(this)}
      <wamp-notices
        .host=${host} .space=${space} .revision=${revision} .view=${view}
        .otherSpace=${this.deletedSpace === space ? spaces[0] : undefined}
      ></wamp-notices>
      ${this.offered.filter((name) => VIEWS[name].stays).map((name) => this.#layer(name))}
      ${VIEWS[view].stays ? nothing : keyed(view + this.entryId, this.#layer(view))}`;
  }

  render() {
    const loading = html`<wamp-loading
      .host=${this.host} .error=${this.error} .retry=${this.#start}
    ></wamp-loading>`;
    return html`<div
      class="app ${this.layout}" lang=${language()} dir="ltr"
      @keydown=${this.#onKey} @dragover=${this.#onDrag} @drop=${this.#onDrag}
    >
      ${this.#header()} ${places(this, this.view === "entry" ? this.#cameFrom : this.view)}
      <div class="main" role=${this.page ? "main" : nothing}>
        ${this.ready ? keyed(this.generation, this.#views()) : loading}
        <wamp-toasts></wamp-toasts>
        <wamp-menu></wamp-menu>
      </div>
      <footer ?hidden=${this.layout === "compact"}>${t("Kept in this browser.")}<br />${t("No server, no account.")}</footer>
      <wamp-shield></wamp-shield>
      <wamp-dialog></wamp-dialog>
    </div>`;
  }
}

define("wamp-app", App);
