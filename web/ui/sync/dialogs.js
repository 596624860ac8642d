// What the Sync view and Privacy ask before they act.

import { html, nothing } from "lit";
import { choice, notice } from "../base.js";
import { count } from "../format.js";
import { t } from "../words.js";

/** @typedef {import("../frame/dialog.js").Question} Question */
/** @typedef {import("../base.js").WampElement} Asker */
/** @typedef {{is_pairing: boolean, is_refused: boolean} | null} Link The person's own, if there is one. */

/** On S3 a new secret has a new id. @param {string} label @param {string} newUser */
const passwordField = (label, newUser) =>
  html`${
    newUser
      ? html`<label class="field">${t(newUser)} <input name="user" autocomplete="off" /></label>`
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

/** @param {Asker} asker @param {string} newUser @returns {Question} */
export const changingPassword = (asker, newUser) => ({
  title: t("Update the storage password"),
  body: html`<p>${t("Do this on each device. Links that you saved earlier hold the old password.")}</p>
    ${passwordField(t("New password"), newUser)}`,
  confirm: t("Update"),
  run: (values) => asker.request("sync.password", values),
});

/** @param {string} newUser @param {Question["run"]} join @returns {Question} */
export const joiningWithPassword = (newUser, join) => ({
  title: t("Join with a new password"),
  body: html`<p>${t("A link holds the password that the storage had when the link was made. If you have changed it since, enter the new one.")}</p>
    ${passwordField(t("New password"), newUser)}`,
  confirm: t("Join"),
  run: join,
});

/**
 * @param {Asker} asker
 * @param {string} newUser
 * @param {boolean} hasPassword
 * @param {() => void} done
 * @returns {Question}
 */
export const shuttingOut = (asker, newUser, hasPassword, done) => ({
  title: t("Shut out a lost device?"),
  body: html`<p>
      ${t("This makes a new key. Every other device stops syncing and keeps its changes, until you give it the new link. The lost device keeps what it has, and gets nothing more.")}
    </p>
    <p>${t("The recovery code that you saved stops working. Save the new one afterwards.")}</p>
    ${
      hasPassword
        ? html`<p>${t("The old link also holds the storage password. Change that at your provider first, and enter the new one here.")}</p>
            ${passwordField(t("New password, if you changed it"), newUser)}`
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

/** @param {Asker} asker @param {{id: string, name: string}} device @returns {Question} */
export const removing = (asker, { id, name }) => ({
  title: t("Remove {name} from the list?", { name }),
  body: t(
    "This is for a device that is gone for good. One that still has the link comes back when it next syncs. To stop that, shut it out instead.",
  ),
  confirm: t("Remove"),
  run: () => asker.request("sync.remove_device", { id }),
});

/** @param {Asker} asker @param {number} mayLose unsent changes @returns {Promise<Question | void>} */
async function eraseHere(asker, mayLose) {
  const params = { keep_switch: true, may_lose: mayLose };
  const { is_refused, unsent } = await asker.request("store.erase", params);
  if (!is_refused) return;
  return {
    title: t("{changes} could not be sent", { changes: count(unsent, "change", "changes") }),
    body: t(
      "Nothing has been erased yet. If you erase now, whatever was not sent is lost for good. Open Sync to see what is wrong, or export a backup first.",
    ),
    confirm: t("Erase anyway"),
    danger: true,
    run: () => eraseHere(asker, unsent),
  };
}

/** @param {Link} link @returns {[string, string]} What erasing means here, and everywhere. */
function meaningsFor(link) {
  if (!link) {
    return [
      t(
        "The pairings end. There is no link to bring anything back: only what a paired browser has already fetched stays there. Export a backup first if you may want any of it.",
      ),
      t(
        "The entries are erased from each paired browser when it next syncs. This cannot be undone.",
      ),
    ];
  }
  return [
    link.is_pairing
      ? t("It sends its last changes and leaves the hub. Pairing again brings the entries back.")
      : t(
          "It sends its last changes and leaves sync. The link or the recovery code brings the entries back, so make sure that you have one.",
        ),
    t(
      "The entries are erased from the storage too, and from each device when it next syncs. This device then leaves sync, and the others go on. This cannot be undone.",
    ),
  ];
}

/**
 * "Erase everything", for a store that has a link, or is a hub with pairings.
 * @param {Asker} asker
 * @param {Link} link
 * @returns {Question}
 */
export function erasing(asker, link) {
  const [here, everywhere] = meaningsFor(link);
  return {
    title: t("Erase everything?"),
    body: html`<p>${t("Every space, entry, chat, permission and key kept here is erased. This memory is synced, so choose where.")}</p>
      ${link?.is_refused ? notice("warning", t("This device's link no longer works, so its recovery code may bring nothing back. Erasing on all devices waits until this one syncs again. Sync says what to do.")) : nothing}
      ${choice(t("On this device only"), { type: "radio", name: "where", value: "here", hint: here })}
      ${choice(t("On all devices"), { type: "radio", name: "where", value: "everywhere", hint: everywhere })}`,
    confirm: t("Erase everything"),
    danger: true,
    run: ({ where }) =>
      where === "everywhere"
        ? asker.request("store.erase", { keep_switch: true, everywhere: true })
        : eraseHere(asker, 0),
  };
}
