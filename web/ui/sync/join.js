import { css, html, nothing } from "lit";
import { define, errorNotice, notice, property, submitted } from "../base.js";
import { count } from "../format.js";
import { leaveSample } from "../frame/sample.js";
import { View } from "../view.js";
import { filled, t } from "../words.js";
import { joiningWithPassword } from "./dialogs.js";
import { setOffer } from "./offer.js";
import { allowLocalTarget, isSites, siteWarning } from "./trust.js";

/** @typedef {{host: string, origin: string, target: string, new_user: string, entries: number, erases: boolean, readers: string[]}} Preview */

/** The form in which a link is pasted. @param {string} title */
export const pasteForm = (title) =>
  html`<form class="card stack" aria-labelledby="paste" @submit=${submitted(({ link }) => setOffer(link))}>
    <h3 id="paste">${title}</h3>
    <label class="field">
      ${t("Link or recovery code")}
      <input name="link" required autocomplete="off" autocapitalize="off" spellcheck="false" />
    </label>
    <div class="row"><button>${t("Continue")}</button></div>
  </form>`;

/**
 * Says what joining with a link would do, and waits for a click.
 * @extends {View<Preview>}
 */
class SyncJoin extends View {
  @property() accessor link = "";

  static styles =
    css`ul { display: grid; gap: 6px; margin: 0; padding-left: 1.2em; overflow-wrap: anywhere; }`;

  inputs = ["link"];

  load() {
    return this.request("sync.inspect", { link: this.link });
  }

  /** @param {Preview} preview @param {object} [credentials] in place of the link's */
  async #join({ origin }, credentials = {}) {
    const { link, host } = this;
    await allowLocalTarget(host, origin);
    await this.request("sync.join", { link, ...credentials });
    this.emit("wamp-changed");
    setOffer("");
    leaveSample(host);
  }

  /** @param {Preview} preview */
  #newPassword(preview) {
    if (this.error?.code !== "PERMISSION_DENIED") return nothing;
    const question = joiningWithPassword(preview.new_user, (values) => this.#join(preview, values));
    return html`<button @click=${() => this.ask(question)}>${t("Use a new password")}</button>`;
  }

  /** @param {Preview} preview */
  #consequences({ host, entries, erases, readers }) {
    if (erases) {
      return notice(
        "warning",
        t(
          "You erased everything on all devices, and the others have yet to be told. Joining erases the memory at {host} and on each device of this link. To keep that memory, cancel and leave sync first.",
          { host },
        ),
      );
    }
    const sites = [...new Set([...(isSites(this.host) ? [location.origin] : []), ...readers])];
    return html`<ul>
        <li>${filled(t("Your memory will be stored, encrypted, at {host}."), { host: html`<strong>${host}</strong>` })}</li>
        <li>${t("{entries} from this device will be sent, and all that you add later.", { entries: count(entries) })}</li>
        <li>
          ${
            sites.length
              ? t("These sites can read what arrives: {sites}.", { sites: sites.join(", ") })
              : t("No site can read what arrives, until you allow one.")
          }
        </li>
        <li>${t("Whoever made this link can read all of it. Join only with a link from a device of your own.")}</li>
      </ul>
      ${siteWarning(this.host)}`;
  }

  render() {
    const { data } = this;
    return html`<section class="card stack" aria-labelledby="title">
      <h3 id="title" tabindex="-1">${t("Join with this link?")}</h3>
      ${data && this.#consequences(data)} ${errorNotice(this.error)}
      ${this.busy ? html`<progress aria-label=${t("Working")}></progress>` : nothing}
      <div class="row">
        ${data && html`<button class=${data.erases ? "danger" : "primary"} @click=${() => this.whileBusy(() => this.attempt(() => this.#join(data)))}>${data.erases ? t("Join and erase") : t("Join")}</button>`}
        ${data && this.#newPassword(data)}
        <button @click=${() => setOffer("")}>${t("Cancel")}</button>
      </div>
    </section>`;
  }
}

define("wamp-sync-join", SyncJoin);
