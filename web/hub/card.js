import { html, nothing } from "lit";
import { define, errorNotice } from "../ui/base.js";
import { View } from "../ui/view.js";
import { keepToken } from "./token.js";

/** @typedef {{place: string, mcp: string, agents_token: string}} About */

/**
 * In Privacy: where the memory is, how assistants reach it, and the tokens.
 * @extends {View<About>}
 */
class HubCard extends View {
  load() {
    return this.request("hub.show");
  }

  /** @param {About} about */
  #copySettings({ mcp, agents_token }) {
    const server = { type: "http", url: mcp, headers: { Authorization: `Bearer ${agents_token}` } };
    const settings = JSON.stringify({ mcpServers: { "wamp-py": server } }, null, 2);
    this.attempt(async () => {
      await navigator.clipboard.writeText(settings);
      this.toast("Copied, with the agents' token");
    });
  }

  /** @param {"person" | "agents"} holder @param {string} title @param {string} body */
  #renew(holder, title, body) {
    const run = async () => {
      const { token } = await this.request("hub.renew", { holder });
      if (holder === "person") await keepToken(token);
      await this.reload();
      this.toast("The token is renewed");
    };
    this.ask({ title, body, confirm: "Renew", run });
  }

  #renewForAgents = () =>
    this.#renew(
      "agents",
      "Renew the agents' token?",
      "Assistants that connect over HTTP are shut out until you give them the new settings.",
    );

  #renewForPerson = () =>
    this.#renew(
      "person",
      "Renew this page's token?",
      "This browser stays signed in. Other browsers, and the address that the hub printed, stop working. Running wamp-py hub prints the new address.",
    );

  /** @param {About} about */
  #ways(about) {
    return html`<p class="small">Your memory is kept in <code>${about.place}</code>.</p>
      <ul class="rows small">
        <li class="row">
          <p class="grow">
            Assistants that <code>wamp-py connect</code> does not know connect to <code>${about.mcp}</code> with the agents' token, which opens nothing else.
          </p>
          <button @click=${() => this.#copySettings(about)}>Copy settings</button>
          <button class="quiet" aria-label="Renew the agents' token" @click=${this.#renewForAgents}>Renew</button>
        </li>
        <li class="row">
          <p class="grow">This page's token acts as you, and can read and erase everything.</p>
          <button class="quiet" aria-label="Renew this page's token" @click=${this.#renewForPerson}>Renew</button>
        </li>
      </ul>`;
  }

  render() {
    return html`<section class="card stack" aria-labelledby="hub">
      <h3 id="hub">This hub</h3>
      ${errorNotice(this.error, this.reload)} ${this.data ? this.#ways(this.data) : nothing}
    </section>`;
  }
}

define("wamp-hub-card", HubCard);
