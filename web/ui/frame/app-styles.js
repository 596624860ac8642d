import { css } from "lit";

/** Three layouts: compact (tabs on top), medium (a sidebar) and wide (the scribe alongside too). */
export const appStyles = css`
  :host {
    height: 100%;
  }
  .app {
    --gutter: 14px;
    --column-top: 16px;
    display: grid;
    grid-template: "header" auto "main" minmax(0, 1fr) / minmax(0, 1fr);
    height: 100%;
    background: var(--background);
    color: var(--text);
    color-scheme: var(--wamp-color-scheme, light dark);
    font: var(--wamp-font-size, 15px) / 1.5 var(--font);
    scrollbar-color: var(--line-strong) transparent;
    -webkit-font-smoothing: antialiased;
  }
  .app:not(.compact) {
    --gutter: 32px;
    --column-top: 28px;
    grid-template: "header main" minmax(0, 1fr) / 240px minmax(0, 1fr);
  }

  header {
    display: flex;
    flex-wrap: wrap;
    grid-area: header;
    align-items: center;
    gap: 6px 0;
    padding: 10px 8px 0 14px;
    border-bottom: 1px solid var(--line);
    background: var(--surface);
  }
  h1 {
    display: flex;
    align-items: center;
    gap: 9px;
    margin-right: 14px;
    font-size: 1.2em;
  }
  .mark {
    display: grid;
    place-items: center;
    width: 28px;
    height: 28px;
    border-radius: var(--small-radius);
    background: var(--accent);
    color: var(--on-accent);
    font-size: 15px;
  }
  wamp-spaces {
    flex: 1 1 0;
  }
  wamp-spaces[inert] {
    visibility: hidden;
  }
  nav {
    display: flex;
    width: 100%;
    margin-left: -4px;
  }
  /* Longer words, or more views, than the width holds. */
  .compact nav {
    margin-bottom: -1px;
    overflow: auto hidden;
    scrollbar-width: thin;
  }
  nav button {
    position: relative;
    border: 0;
    background: none;
    color: var(--muted);
  }
  nav button:hover {
    color: var(--text);
  }

  nav .amount {
    margin-left: auto;
  }

  .compact nav button {
    flex: auto;
    flex-direction: column;
    justify-content: start;
    gap: 3px;
    padding: 7px 3px 9px;
    background: none;
    font-size: 0.78em;
    outline-offset: -2px;
  }
  .compact nav .icon {
    font-size: 16px;
  }
  .compact nav [aria-current="page"] {
    color: var(--accent);
  }
  .compact nav [aria-current="page"]::after {
    content: "";
    position: absolute;
    inset: auto 8px 0;
    border-top: 2px solid;
  }

  .untabbed {
    display: flex;
    flex: 100%;
    flex-wrap: wrap;
    margin: -5px -8px 0 -14px;
    padding: 4px 8px;
    border-top: 1px solid var(--line);
    font-size: 0.87em;
  }
  .untabbed button {
    padding: 0 8px;
  }
  .untabbed button.quiet[aria-current="page"]:enabled {
    background: var(--accent-wash);
    color: var(--accent);
  }
  /* On the smallest screens, the space's name needs the title's room. */
  @media (max-width: 380px) {
    h1 { gap: 0; margin-right: 10px; font-size: 0; }
  }

  .app:not(.compact) {
    header {
      flex-flow: column nowrap;
      align-items: stretch;
      gap: 18px;
      padding: 28px 12px 20px;
      overflow-y: auto;
      border-right: 1px solid var(--line);
      border-bottom: 0;
      background: none;
    }
    h1 { margin: 0 8px; font-size: 1.3em; }
    wamp-spaces { flex: none; margin-left: 4px; }
    nav { flex-direction: column; gap: 2px; margin: 0; }
    nav button { justify-content: start; gap: 10px; min-height: 36px; }
    nav button:hover { background: var(--wash); }
    nav button[aria-current="page"] { background: var(--accent-wash); color: var(--accent); }
    nav button.apart { margin-top: 16px; }
  }
  .promise {
    margin: auto 12px 0;
    color: var(--muted);
    font-size: 0.8em;
  }

  .main {
    display: grid;
    grid-area: main;
    grid-template: auto minmax(0, 1fr) / minmax(0, 1fr);
  }
  wamp-notices {
    grid-area: 1 / 1;
  }
  /* Views lie on top of each other: a hidden one keeps its size, and so its scroll position. */
  .view {
    position: relative;
    grid-area: 2 / 1;
    overflow: hidden auto;
    overscroll-behavior: var(--overscroll, contain);
    outline-offset: -2px;
  }
  .view[inert] {
    visibility: hidden;
  }
  .wide .main {
    grid-template-columns: minmax(0, 1fr) clamp(340px, 28vw, 440px);
  }
  .wide .scribe {
    grid-area: 1 / 2 / 3;
    border-left: 1px solid var(--line);
  }
  wamp-scribe {
    height: 100%;
  }
  wamp-toasts {
    z-index: 1;
    grid-area: 2 / 1;
    align-self: end;
    margin-bottom: env(safe-area-inset-bottom);
    pointer-events: none;
  }
  wamp-loading {
    grid-area: 1 / 1 / -1 / -1;
  }
  wamp-dialog {
    display: contents;
  }
  /* A modal dialog lies above the shield. */
  wamp-shield[raised] ~ wamp-dialog {
    pointer-events: none;
  }
`;
