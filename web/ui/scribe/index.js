import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import { live } from "lit/directives/live.js";
import {
  byId,
  define,
  emptyState,
  errorNotice,
  icon,
  iconButton,
  notice,
  state,
  valued,
  WampElement,
} from "../base.js";
import { savedDrafts } from "../saved-drafts.js";
import { runTurn } from "./run-turn.js";
import "./setup.js";
import { filled, t } from "../words.js";
import { scribeStyles } from "./styles.js";
import { drawTurn } from "./turn.js";
import { endpointParams } from "./visit-key.js";

/**
 * @typedef {object} Chat
 * @property {import("./setup.js").Endpoint | null} endpoint
 * @property {{standing: string, problem?: string} | null} site what the site offers
 * @property {import("./setup.js").Preset[]} presets
 * @property {import("./turn.js").Turn[]} turns
 * @property {Streamed | null} streamed
 *
 * @typedef {{space: string, turn: string, round: number, text: string}} Streamed
 *   The words so far of a reply that is on its way.
 */

/** The log follows new messages while it is scrolled to within this many pixels of its end. */
const FOLLOW_WITHIN = 60;

/** The chat. It draws what the engine has saved, so it can be made anew on any page. */
class Scribe extends WampElement {
  /** @type {Chat | null} */
  @state() accessor chat = null;
  /** @type {Streamed | null} */
  @state() accessor streamed = null;
  @state() accessor settingUp = false;

  static styles = scribeStyles;

  #refreshes = 0;
  #runs = 0;
  #following = true;
  #resizes = new ResizeObserver(() => this.#follow());

  connectedCallback() {
    super.connectedCallback();
    this.listen("scribe", ({ space }) => {
      if (!space || space === this.space) this.#refresh();
    });
    this.listen("scribe_progress", (streamed) => {
      if (streamed.space === this.space) this.streamed = streamed;
    });
    // Erasing the entry that the person is being asked about lets the turn go on.
    this.listen("erased", () => this.#takeUp());
    this.listen("resumed", () => this.#open());
    this.listen("reset", () => {
      this.settingUp = false;
      this.#open();
    });
    this.#resizes.observe(this);
    this.onRemoval(() => this.#resizes.disconnect());
    if (this.hasUpdated) this.#open();
  }

  /** @param {import("lit").PropertyValues} changed */
  willUpdate(changed) {
    if (changed.has("space")) this.#open();
  }

  updated() {
    this.#follow();
  }

  #open() {
    this.chat = this.error = null;
    this.#following = true;
    this.#takeUp();
  }

  /** Shows this space's conversation, and goes on with a turn of this tab's that is not over. */
  async #takeUp() {
    const space = this.space;
    const turn = (await this.#refresh())?.turns.at(-1);
    if (turn?.state === "working" && turn.tab === this.host.tab) await this.#run(space);
  }

  /** @returns {Promise<Chat | undefined>} */
  async #refresh() {
    const refresh = ++this.#refreshes;
    try {
      const chat = await this.request("scribe.chat", endpointParams(this.host));
      if (refresh === this.#refreshes) [this.chat, this.streamed] = [chat, chat.streamed];
      return chat;
    } catch (error) {
      this.error = /** @type {Error} */ (error);
      return undefined;
    }
  }

  /** @param {string} space */
  async #run(space) {
    if (this.#runs++ === 0) this.emit("wamp-turn", { active: true });
    await this.attempt(() => runTurn(this.host, space));
    if (--this.#runs === 0) this.emit("wamp-turn", { active: false });
  }

  /**
   * Calls a route for the person, and carries on with the turn if there is one to run.
   * @param {string} method
   * @param {Record<string, unknown>} [params]
   */
  async #act(method, params) {
    const space = this.space;
    // The button that was pressed is about to go.
    this.find("textarea")?.focus();
    // While the site's endpoint is in force, the notice above the box says where the words go.
    const where = { ...endpointParams(this.host), told: this.chat?.endpoint?.url };
    const reply = await this.tryRequest(method, { ...where, ...params });
    if (reply?.working) this.#run(space);
    return reply !== undefined;
  }

  /** The message stays a draft until the engine has saved it. @param {Event} event */
  async #send(event) {
    event.preventDefault();
    const { space } = this;
    const text = this.#draft(space);
    if (!text.trim() || this.#working || this.busy) return;
    this.#following = true;
    const sent = await this.whileBusy(() => this.#act("scribe.say", { text }));
    const draft = this.#draft(space);
    if (sent && draft.startsWith(text)) this.#keepDraft(space, draft.slice(text.length));
  }

  #clear() {
    const { host, space } = this;
    this.ask({
      title: t("Clear this chat?"),
      body: t("Its messages are erased for good. The entries that it saved stay."),
      confirm: t("Clear"),
      danger: true,
      run: () => host.request("scribe.clear", {}, { space }),
    });
  }

  /** @param {string} space @returns {string} */
  #draft(space) {
    return savedDrafts(this.host).get(space, "chat") ?? "";
  }

  /** @param {string} space @param {string} text */
  #keepDraft(space, text) {
    savedDrafts(this.host).set(space, "chat", text);
    this.requestUpdate();
  }

  /** @param {boolean} settingUp */
  #showSetUp(settingUp) {
    this.settingUp = settingUp;
    if (settingUp) return;
    this.#following = true;
    this.#refresh();
    this.focusOn("textarea");
  }

  #follow() {
    const log = this.renderRoot.querySelector(".log");
    if (log && this.#following) log.scrollTop = log.scrollHeight;
  }

  /** @param {Event} event */
  #scrolled(event) {
    const log = /** @type {HTMLElement} */ (event.target);
    this.#following = log.scrollHeight - log.scrollTop - log.clientHeight < FOLLOW_WITHIN;
  }

  get #working() {
    return this.chat?.turns.at(-1)?.state === "working";
  }

  render() {
    if (this.settingUp && this.chat) return this.#setUp(this.chat);
    return html`${this.#header()} ${this.#log()} ${this.#composer()}`;
  }

  /** @param {Chat} chat */
  #setUp({ endpoint, presets }) {
    return html`<div class="bar line">
        ${iconButton("back", t("Back to the chat"), () => this.#showSetUp(false))}
        <h2>${t("Set up a model")}</h2>
      </div>
      <wamp-scribe-setup .host=${this.host} .space=${this.space} 
        .endpoint=${endpoint?.is_sites ? null : endpoint} .presets=${presets} @wamp-scribe-setup-done=${() => this.#showSetUp(false)}
      ></wamp-scribe-setup>`;
  }

  #header() {
    const endpoint = this.chat?.endpoint;
    const model = endpoint
      ? t("{model} at {host}", { model: endpoint.model, host: endpoint.host })
      : t("No model set up");
    return html`<div class="bar line">
      <div class="spacer">
        <h2>${t("Scribe")}</h2>
        <p class="muted small ellipsis">${this.chat ? model : t("Opening…")}</p>
      </div>
      <button class="quiet" ?hidden=${!this.chat?.turns.length} @click=${this.#clear}>${t("Clear chat")}</button>
      <button type="button" class="icon-only" aria-label=${t("Chat settings")} title=${t("Chat settings")}
        ?disabled=${!this.chat} @click=${() => this.#showSetUp(true)}>${icon("settings")}</button>
    </div>`;
  }

  #log() {
    const turns = this.chat?.turns ?? [];
    /** @type {import("./turn.js").Actions} */
    const actions = {
      show: (id) => this.showEntry(id, this.space),
      decide: (decision) => this.#act("scribe.decide", decision),
      save: (turn, replaces) => this.#act("scribe.save", { turn, replaces }),
      resume: () => this.#act("scribe.resume"),
      setUp: () => this.#showSetUp(true),
    };
    /** @param {import("./turn.js").Turn} turn */
    const draw = (turn) => {
      const { turn: id, round, text = "" } = this.streamed ?? {};
      const streamed = id === turn.id && round === turn.rounds.length ? text : "";
      const place = { latest: turn === turns.at(-1), ownTab: turn.tab === this.host.tab, streamed };
      return guard([turn, streamed], () => drawTurn(turn, place, actions));
    };
    return html`<div class="log" role="log" aria-label=${t("Conversation")} tabindex="0"
      @scroll=${this.#scrolled}>
      ${this.chat && !turns.length ? this.#welcome(this.chat) : nothing}
      ${byId(turns, draw)}
    </div>`;
  }

  /** @param {Chat} chat */
  #welcome({ endpoint }) {
    const hint = endpoint
      ? t("Ask a question, or say what to remember or correct. You see every step it takes.")
      : t("Ask a question, or say “Remember that…”, “Actually…” or “Forget…”.");
    return emptyState("chat", t("Talk to your memory"), hint);
  }

  #composer() {
    const draft = this.#draft(this.space);
    /** @param {KeyboardEvent} event */
    const sendOnEnter = (event) => {
      if (event.key === "Enter" && !event.shiftKey) this.#send(event);
    };
    const send = html`<button class="icon-only primary" aria-label=${t("Send")} title=${t("Send")}
      ?disabled=${!draft.trim()}>${icon("send")}</button>`;
    const stalled = !this.chat || this.#working;
    return html`<div class="composer stack">
      ${errorNotice(this.error, stalled ? () => this.#open() : undefined)} ${this.#advice()}
      <form class="line" @submit=${this.#send}>
        <textarea rows="1" aria-label=${t("Your message")} .value=${live(draft)}
          placeholder=${t("Ask, or say what to remember")}
          @input=${valued((text) => this.#keepDraft(this.space, text))}
          @keydown=${sendOnEnter}></textarea>
        ${this.#working ? iconButton("stop", t("Stop"), () => this.#act("scribe.stop"), "primary stop") : send}
      </form>
    </div>`;
  }

  #advice() {
    if (!this.chat) return nothing;
    const { endpoint, site } = this.chat;
    /** @param {string} label @param {() => unknown} run */
    const link = (label, run) =>
      html`<button type="button" class="link" @click=${run}>${label}</button>`;
    const setUp = () => this.#showSetUp(true);
    const useSite = (/** @type {boolean} */ use) => () => this.#act("scribe.use_site", { use });
    if (endpoint?.is_sites) {
      const told = site?.standing === "told";
      const where = told
        ? t(
            "Your messages, your profile and pins, and the entries that the chat looks up, go to this site's model at {host}.",
          )
        : t(
            "Your messages, your profile and pins, and the entries that the chat looks up, will go to this site's model at {host}.",
          );
      const text = html`${filled(where, { host: html`<strong>${endpoint.host}</strong>` })}
        ${link(t("Don't use it"), useSite(false))}`;
      return told ? html`<p class="muted small">${text}</p>` : notice("info", text);
    }
    if (endpoint?.lacks_key) {
      return notice(
        "info",
        html`${t("The API key was kept for one visit only.")} ${link(t("Enter the key"), setUp)}`,
      );
    }
    if (endpoint) return nothing;
    return notice(
      "info",
      html`${t("With no model, the chat takes only plain requests.")} ${site?.problem}
      ${link(t("Set up a model"), setUp)}
      ${site?.standing === "declined" ? html` · ${link(t("Use this site's"), useSite(true))}` : nothing}`,
    );
  }
}

define("wamp-scribe-view", Scribe);
