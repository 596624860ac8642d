// What the Sync view and Privacy ask before they act.

import { html, nothing } from "lit";
import { t } from "../words.js";

/** @typedef {import("../frame/dialog.js").Question} Question */
/** @typedef {import("../base.js").WampElement} Asker */

/** On S3 a new secret has a new id. @param {string} label @param {string} target */
const passwordField = (label, target) =>
  html`${
    target.startsWith("s3://")
      ? html`<label class="field">${t("Access key ID")} <input name="user" autocomplete="off" /></label>`
      : nothing
  }
    <label class="field">${label} <input name="password" type="password" autocomplete="off" /></label>`;

/** @param {Asker} asker @param {string} name @returns {Question} */
export const renaming = (asker, name) => ({
  title: t("Name this device"),
  body: html`<label class="field">
    ${t("Device name")} <input name="name" .value=${name} required autocomplete="off" />
  </label>`,
  confirm: t("Rename"),
  run: (values) => asker.request("sync.rename", values),
});

/** @param {Asker} asker @param {string} target @returns {Question} */
export const changingPassword = (asker, target) => ({
  title: t("Update the storage password"),
  body: html`<p>${t("Do this on each device. Links that you saved earlier hold the old password.")}</p>
    ${passwordField(t("New password"), target)}`,
  confirm: t("Update"),
  run: (values) => asker.request("sync.password", values),
});

/** @param {string} target @param {Question["run"]} join @returns {Question} */
export const joiningWithPassword = (target, join) => ({
  title: t("Join with a new password"),
  body: html`<p>${t("A link holds the password that the storage had when the link was made. If you have changed it since, enter the new one.")}</p>
    ${passwordField(t("New password"), target)}`,
  confirm: t("Join"),
  run: join,
});

/**
 * @param {Asker} asker
 * @param {string} target
 * @param {boolean} hasPassword
 * @param {() => void} done
 * @returns {Question}
 */
export const shuttingOut = (asker, target, hasPassword, done) => ({
  title: t("Shut out a lost device?"),
  body: html`<p>
      ${t("This makes a new key. Every other device stops syncing and keeps its changes, until you give it the new link. The lost device keeps what it has, and gets nothing more.")}
    </p>
    ${
      hasPassword
        ? html`<p>${t("The old link also holds the storage password. Change that at your provider first, and enter the new one here.")}</p>
            ${passwordField(t("New password, if you changed it"), target)}`
        : nothing
    }`,
  confirm: t("Make a new key"),
  danger: true,
  run: (values) => asker.request("sync.new_key", values).then(done),
});

/** @param {Asker} asker @returns {Question} */
export const leaving = (asker) => ({
  title: t("Leave sync?"),
  body: t(
    "This device keeps its entries, and stops sending and receiving. The other devices and the storage keep theirs. To join again, you need the link.",
  ),
  confirm: t("Leave"),
  run: () => asker.request("sync.leave"),
});

/** "Erase everything", for a store that is linked. @param {Asker} asker @returns {Question} */
export function erasing(asker) {
  /** @param {string} value @param {string} label @param {string} meaning */
  const choice = (value, label, meaning) => html`<label class="choice">
    <input type="radio" name="where" value=${value} required aria-label=${label} aria-describedby=${value} />
    <span>${label}<br /><span id=${value} class="muted small">${meaning}</span></span>
  </label>`;
  return {
    title: t("Erase everything?"),
    body: html`<p>${t("Every space, entry, chat, permission and key kept here is erased. This memory is synced, so choose where.")}</p>
      ${choice("here", t("On this device only"), t("It leaves sync. What it has sent stays on the other devices, and the link brings it back."))}
      ${choice("everywhere", t("On all devices"), t("The entries are erased from the storage too, and from each device when it next syncs. This cannot be undone."))}`,
    confirm: t("Erase everything"),
    danger: true,
    run: ({ where }) =>
      asker.request("store.erase", { keep_switch: true, everywhere: where === "everywhere" }),
  };
}
