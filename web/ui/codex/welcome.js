// What an empty space shows: what this is, and the ways in that suit the place.

import { css, html } from "lit";
import { SAMPLE_SPACE } from "../../shim/host.js";
import { count } from "../format.js";
import { showSample } from "../frame/sample.js";
import { spaceName } from "../frame/spaces.js";
import { icon } from "../icons.js";
import { t } from "../words.js";

const MOST_SPACES = 3;

export const welcomeStyles = css`
  .welcome { --gap: 8px; padding: min(5vh, 40px) 0 10px; }
  .welcome p { text-wrap: pretty; }
  .welcome h2 { font-size: clamp(1.6em, 4vw, 2.1em); text-wrap: balance; }
  .ways { display: grid; gap: 10px; }
  .ways button { justify-content: start; gap: 14px; padding: 13px 14px; font-size: 1em; line-height: 1.35; text-align: start; overflow-wrap: inherit; }
  .ways .empty-icon { flex: none; width: 38px; height: 38px; margin: 0; font-size: 16px; }
  .ways .small { display: block; font-weight: 400; }
`;

/** @param {import("../base.js").WampElement} view @param {import("../frame/spaces.js").Space[]} spaces */
export function welcome(view, spaces) {
  /** @param {import("../icons.js").IconName} name @param {string} label @param {string} hint @param {string | (() => unknown)} to a view, or what to do */
  const way = (name, label, hint, to) => html`<button
    class="card" aria-description=${hint}
    ?hidden=${typeof to === "string" && !view.offers(to)}
    @click=${typeof to === "string" ? () => view.go(to) : to}
  ><span class="empty-icon">${icon(name)}</span> <span>${label} <span class="muted small" aria-hidden="true">${hint}</span></span></button>`;
  const sample = () => showSample(view);
  // A coding assistant writes to its project's space, which the person has yet to find.
  const inUse = spaces.filter(({ id, total }) => total && id !== view.space && id !== SAMPLE_SPACE);
  const others = inUse.slice(0, MOST_SPACES).map((space) => {
    const label = t("Open “{space}”", { space: spaceName(space) });
    return way("right", label, count(space.total ?? 0), () => (view.host.space = space.id));
  });
  return html`<div class="ways">
    ${others}
    ${way("spark", t("Connect an assistant"), t("So that it remembers you next time"), "connect")}
    ${way("upload", t("Bring your chats"), t("From ChatGPT, Claude and others"), "transfer")}
    ${view.offers("sample") ? way("book", t("Try the sample"), t("A game's notes, to search and change"), sample) : ""}
  </div>`;
}

export const introduction = () => html`<div class="welcome stack">
  <h2 tabindex="-1">${t("One memory for your AI assistants")}</h2>
  <p class="muted">${t("What they learn about you is kept in this browser, where you can read, correct or forget it.")}</p>
</div>`;
