import { html } from "lit";
import { define, WampElement } from "../base.js";
import { heading } from "../view.js";
import { t } from "../words.js";
import "./export-card.js";
import "./import-card.js";
import "./recent-imports.js";

/** Export, import, and the imports that can still be undone. */
class Transfer extends WampElement {
  connectedCallback() {
    super.connectedCallback();
    this.listen("imports", ({ removedSpaces }) => {
      if (removedSpaces?.includes(this.space)) this.host.space = "default";
    });
  }

  /** Takes what was dropped elsewhere on the panel. @param {Promise<File>} file */
  async takeDropped(file) {
    await this.updateComplete;
    this.find("wamp-import-card").takeDropped(file);
  }

  render() {
    const { host, space } = this;
    return html`<div class="column">
      ${heading(t("Import and export"), t("Back up your memory, or bring it in from somewhere else."))}
      <wamp-import-card .host=${host} .space=${space}></wamp-import-card>
      <wamp-recent-imports .host=${host} .space=${space}></wamp-recent-imports>
      <wamp-export-card .host=${host} .space=${space}></wamp-export-card>
    </div>`;
  }
}

define("wamp-transfer-view", Transfer);
