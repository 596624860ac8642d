import { css, html } from "lit";
import { codedError } from "../shim/errors.js";
import { define, WampElement } from "./base.js";
import { focusedElement } from "./focus.js";
import "./frame/app.js";
import { language, t } from "./words.js";

const COVERS_THE_PAGE = "(max-width: 520px)";

/** Loading, making the drawer, filling it and laying it out would together be one long task. */
const nextTask = () => new Promise((resolve) => setTimeout(resolve));

/** The drawer that holds the interface on a site. Closing hides it, so typing is kept. */
class Panel extends WampElement {
  static styles = css`
    /* An important rule in here outranks even the site's important ones. */
    :host {
      all: initial !important;
      display: contents !important;
    }
    dialog {
      position: fixed;
      inset: 0 0 0 auto;
      width: min(var(--wamp-panel-width, 460px), 100vw);
      max-width: none;
      height: 100dvh;
      max-height: none;
      margin: 0;
      padding: 0;
      overflow: hidden;
      border: 0;
      outline: none;
      background: var(--background);
      box-shadow: -1px 0 var(--line), var(--shadow);
      color-scheme: var(--wamp-color-scheme, light dark);
      animation: slide-in 0.24s cubic-bezier(0.2, 0.8, 0.2, 1);
    }
    @keyframes slide-in {
      from { translate: 100%; }
    }
    @media (max-width: 520px) {
      dialog { width: 100vw; }
    }
  `;

  /** @type {HTMLElement | null} */
  #opener = null;
  /** @type {Promise<void> | undefined} */
  #filling;

  get #drawer() {
    return /** @type {HTMLDialogElement} */ (this.renderRoot.querySelector("dialog"));
  }

  get #app() {
    return /** @type {import("./frame/app.js").App} */ (this.renderRoot.querySelector("wamp-app"));
  }

  get #isOpen() {
    return this.#drawer.matches(":modal, :popover-open");
  }

  async #fill() {
    await nextTask();
    const app = document.createElement("wamp-app");
    this.#drawer.append(Object.assign(app, { host: this.host, closable: true }));
    await nextTask();
  }

  /**
   * Both ways of showing use the top layer, which no z-index or transform of the site reaches.
   * @param {string} [view]
   */
  async open(view) {
    this.#filling ??= this.#fill();
    await this.#filling;
    if (view && !this.#app.offered.includes(view)) {
      throw codedError(`This panel has no view "${view}". See data-views.`, "INVALID_INPUT");
    }
    if (view) this.#app.go(view);
    if (!this.#isOpen) {
      this.#opener = focusedElement();
      if (matchMedia(COVERS_THE_PAGE).matches) this.#drawer.showModal();
      else this.#drawer.showPopover();
      // An entry's Forget now lies where the button that opened the panel did.
      if (this.#opener?.matches("button")) {
        this.#app.shield?.cover(this.#opener.getBoundingClientRect());
      }
    }
    this.#drawer.focus();
  }

  close() {
    if (this.#drawer.open) this.#drawer.close();
    else this.#drawer.hidePopover();
    this.#opener?.focus();
  }

  /**
   * A site sees our fields only as this element, so its one-letter shortcuts would fire on typing.
   * @param {KeyboardEvent} event
   */
  #keepKey(event) {
    event.stopPropagation();
    if (event.type === "keydown" && event.key === "Escape" && !event.defaultPrevented) {
      event.preventDefault();
      this.close();
    }
  }

  render() {
    return html`<dialog
      popover="manual"
      aria-label=${t("Memory")}
      lang=${language()}
      dir="ltr"
      tabindex="-1"
      @keydown=${this.#keepKey}
      @keypress=${this.#keepKey}
      @keyup=${this.#keepKey}
      @wamp-close=${this.close}
    ></dialog>`;
  }
}

define("wamp-panel", Panel);

/** @type {Panel | undefined} */
let panel;

/** Slides the panel in. @param {import("./base.js").Host} host @param {string} [view] */
export async function openPanel(host, view) {
  if (!panel) await nextTask();
  panel ??= Object.assign(/** @type {Panel} */ (document.createElement("wamp-panel")), { host });
  // Sites that navigate by swapping the body's content drop the panel with it.
  if (!panel.isConnected) document.body.append(panel);
  return panel.open(view);
}
