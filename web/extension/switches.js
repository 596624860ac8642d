// The switches of one site, in the toolbar's window and in Privacy.

import { html, nothing } from "lit";
import { choice, notice } from "../ui/base.js";
import { setPaused } from "./decisions.js";

/** @typedef {import("./decisions.js").Feature} Feature */

/** @type {[Feature, string, string][]} */
const SWITCHES = [
  [
    "picker",
    "Offer my memory as I write",
    "A button beside the message box, or Ctrl+M. The site sees only what you insert.",
  ],
  ["messages", "Remember what I write here", "Each message that you send, and no other form."],
  ["pages", "Remember the pages I read here", "For 30 days, unless you pin them."],
];

/**
 * @param {Feature[]} on
 * @param {(feature: Feature, isOn: boolean) => unknown} change
 */
export const switches = (on, change) =>
  SWITCHES.map(([feature, label, hint]) =>
    choice(label, { hint, checked: on.includes(feature), set: (isOn) => change(feature, isOn) }),
  );

/**
 * Whether anything is being kept, with the way to pause that or go on.
 * @param {Omit<import("./decisions.js").SiteState, "keeping">} state
 * @param {string} where
 */
export function keepingNotice({ on, paused, refusesTurns }, where) {
  const toggle = html`<button @click=${() => setPaused(!paused)}>${paused ? "Resume" : "Pause"}</button>`;
  if (paused) return notice("warning", "Paused on every site.", toggle);
  const isRefused = refusesTurns && on.includes("messages");
  const refused = "Messages are not kept, since Privacy turns off conversations or writing.";
  const isKeeping = on.includes("pages") || (on.includes("messages") && !isRefused);
  return [
    isKeeping ? notice("success", `Remembering ${where}.`, toggle) : nothing,
    isRefused ? notice("warning", refused) : nothing,
  ];
}
