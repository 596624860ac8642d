import { html } from "lit";
import { mountPage } from "../ui/page.js";
import "./card.js";
import { extensionHost } from "./host.js";

const host = extensionHost();
host.extension = {
  privacy: ({ space, revision }) =>
    html`<wamp-sites-card slot="sites" .host=${host} .space=${space} .revision=${revision}></wamp-sites-card>`,
};
mountPage(host, { sample: false });
