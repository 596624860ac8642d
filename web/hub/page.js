// The hub's page: the whole interface, on a store that `wamp-py hub` holds.

import { html } from "lit";
import { mountPage } from "../ui/page.js";
import "./card.js";
import { hubHost } from "./host.js";
import { offerPairing } from "./pair.js";
import "./pairings.js";
import { takeTokenFromAddress } from "./token.js";
import words from "./words.json";

// Pasting the link into a tab that shows this page only changes the fragment.
const takeAndReload = async () =>
  /^#(token|ticket)=/.test(location.hash) && takeTokenFromAddress().then(() => location.reload());
addEventListener("popstate", takeAndReload);

takeTokenFromAddress().then(() => {
  const host = hubHost();
  if (location.search === "?pair") return offerPairing(host);
  host.words = words;
  host.hub = {
    privacy: ({ space, revision }) =>
      html`<wamp-hub-card .host=${host} .space=${space} .revision=${revision}></wamp-hub-card>`,
    sync: ({ space, revision }) =>
      html`<wamp-hub-pairings .host=${host} .space=${space} .revision=${revision}></wamp-hub-pairings>`,
  };
  return mountPage(host, { sample: false });
});
