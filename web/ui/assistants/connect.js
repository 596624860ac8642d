import { html, nothing } from "lit";
import { define, WampElement } from "../base.js";
import { inExtension } from "../storage.js";
import { heading, titled } from "../view.js";
import { t } from "../words.js";

/** @param {string} title @param {string} text @param {unknown} [rest] */
const way = (title, text, rest) => titled(title, html`<p class="muted small">${text}</p>${rest}`);

/** The ways in which an assistant comes to use this memory, as they are from here. */
class ConnectView extends WampElement {
  render() {
    const { hub } = this.host;
    const sync = html`<p>${this.linkTo("sync", t("Open Sync"))}</p>`;
    const pair = html`<p class="muted small">${t("Then pair this browser with the hub that the last line starts, so that they share one memory.")}</p>${sync}`;
    const command = html`<pre>wamp-py connect claude-code${hub ? "" : "\nwamp-py hub"}</pre>${hub ? nothing : pair}`;
    const names = "claude-desktop, codex, gemini, cursor, vscode";
    const inBrowser = inExtension
      ? t("Choose the sites on which assistants may use this memory.")
      : t("A browser with an assistant built in finds this memory while this page is open.");
    return html`<div class="column">
      ${heading(t("Connect an assistant"), t("Each one that you connect reads and adds to the same memory."))}
      ${way(t("On this computer"), t("With wamp-py installed, run this in a terminal. It also takes {names}.", { names }), command)}
      ${hub ? way(t("In a browser"), t("Pair the extension with this hub, to use the same memory on sites."), sync) : nothing}
      ${hub ? nothing : way(t("In this browser"), inBrowser, html`<p>${this.linkTo("privacy", t("Open Privacy"))}</p>`)}
    </div>`;
  }
}

define("wamp-connect-view", ConnectView);
