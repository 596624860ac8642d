// The card in Privacy on the conversations that sites, apps and hooks hand to memory.

import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { choice, valued } from "../base.js";
import { count } from "../format.js";
import { titled } from "../view.js";
import { t } from "../words.js";

/**
 * @typedef {object} KeptTurns
 * @property {boolean} keep
 * @property {number} days how long, or 0 until they are erased
 * @property {number} total in all spaces
 *
 * @typedef {import("../view.js").View<any>} View
 */

const DAYS = [0, 1, 7, 30, 90, 365];

/** @param {number} number */
const messages = (number) => count(number, "message", "messages");

/** Asks first if that would erase anything now. @param {View} view @param {number} days */
async function keepFor(view, days) {
  const overdue = await view.tryRequest("privacy.turns_older", { days });
  if (!overdue?.count) return view.change("privacy.keep_turns", { days });
  view.requestUpdate();
  confirmErasing(view, overdue.count, { days });
}

/** @param {View} view @param {number} number @param {Record<string, unknown>} params */
function confirmErasing(view, number, params) {
  view.ask({
    title: t("Erase {messages}?", { messages: messages(number) }),
    body: t(
      "They are erased from every space, and from the devices that you sync with. Pinned messages, and the facts that you kept, stay.",
    ),
    confirm: t("Erase"),
    danger: true,
    run: () => view.request("privacy.keep_turns", params),
  });
}

/** @param {View} view @param {KeptTurns} turns */
export function keptTurns(view, turns) {
  const { keep, days, total } = turns;
  const toggle = () =>
    view.choose({ turns: { ...turns, keep: !keep } }, "privacy.keep_turns", { keep: !keep });
  const erase = html`<button class="danger" @click=${() => confirmErasing(view, total, { erase_since: 0 })}>
    ${t("Erase {messages}", { messages: messages(total) })}
  </button>`;
  const hint = t("A chat that uses this memory can store what is said in it, and recall it later.");
  const period = (/** @type {number} */ each) =>
    each ? t("For {days}", { days: count(each, "day", "days") }) : t("Until I erase it");
  const controls = html`${choice(t("Keep conversations"), { hint, checked: keep, set: toggle })}
    <div class="row turns">
      <label class="field grow">${t("Keep each message")}
        <select .value=${live(`${days}`)} @change=${valued((chosen) => keepFor(view, Number(chosen)))}>
          ${DAYS.map((each) => html`<option value=${each} ?selected=${each === days}>${period(each)}</option>`)}
        </select>
      </label>
      ${total ? erase : nothing}
    </div>`;
  return titled(t("Conversations"), controls);
}
