import { css } from "lit";

/** Compact has the places along the bottom. The others have a sidebar, and wide shows the entries beside the chat. */
export const appStyles = css`
  :host, wamp-scribe-view { height: 100%; }
  .app {
    --gutter: 16px;
    --column-top: 14px;
    display: grid;
    grid-template: "header" auto "main" minmax(0, 1fr) "places" auto / minmax(0, 1fr);
    height: 100%;
    background: var(--background);
    color: var(--text);
    color-scheme: var(--wamp-color-scheme, light dark);
    font: var(--wamp-font-size, 15px) / 1.5 var(--font);
    scrollbar-color: var(--line-strong) transparent;
    -webkit-font-smoothing: antialiased;
  }
  header { position: relative; display: flex; flex-wrap: wrap; grid-area: header; align-items: center; gap: 6px 0; padding: 8px 8px 4px var(--gutter); }
  h1 { display: flex; align-items: center; gap: 9px; margin-right: 8px; font-size: 1.2em; }
  .mark {
    display: grid;
    flex: none;
    place-items: center;
    width: 28px;
    height: 28px;
    border-radius: var(--small-radius);
    background: var(--accent);
    color: var(--on-accent);
    font-size: 15px;
  }
  /* A long name, such as a project's, takes a line of its own. */
  wamp-spaces { flex: auto; }
  header:has(> button) { padding-right: 46px; }
  header > button { position: absolute; inset: 8px 8px auto auto; }
  wamp-spaces[inert] { visibility: hidden; }

  nav { display: flex; overflow: auto hidden; scrollbar-width: none; }
  nav button, nav button:hover { position: relative; border: 0; outline-offset: -2px; background: none; color: var(--muted); }
  nav button:hover, .tabs [aria-current="page"] { color: var(--text); }
  nav .amount { padding: 2px 6px; border-radius: 9px; background: var(--wash); font-size: 11px; font-weight: 600; }
  .places { grid-area: places; }
  .places button[aria-current="page"] { color: var(--accent); }
  .places .amount { background: var(--accent); color: var(--on-accent); }
  .tabs {
    grid-area: tabs;
    padding: 0 calc(var(--side) - 10px);
    box-shadow: inset 0 -1px var(--line);
    white-space: nowrap;
  }
  .tabs button { flex: none; min-height: 40px; padding: 0 10px; }
  .tabs [aria-current="page"]::after { content: ""; position: absolute; inset: auto 10px 0; border-top: 2px solid var(--accent); }

  .compact {
    .places { padding-bottom: env(safe-area-inset-bottom); border-top: 1px solid var(--line); background: var(--surface); }
    .places button { flex: 1; flex-direction: column; gap: 4px; padding: 9px 2px 8px; font-size: 0.76em; }
    .places .icon { font-size: 19px; }
    .places .amount { position: absolute; top: 3px; left: calc(50% + 6px); padding: 1px 5px; }
  }
  .app:not(.compact) {
    --gutter: 32px;
    --column-top: 24px;
    grid-template: "header main" auto "places main" minmax(0, 1fr) "promise main" auto / 248px minmax(0, 1fr);
    background: color-mix(in srgb, var(--text) 3%, var(--background));
    header { flex-flow: column nowrap; align-items: stretch; gap: 16px; padding: 20px 12px 12px; }
    h1 { margin: 0 10px; }
    wamp-spaces { --picker-grows: 1; flex: none; }
    .places { flex-direction: column; gap: 2px; padding: 0 12px; overflow: auto; }
    .places button { flex: none; justify-content: start; gap: 11px; min-height: 38px; font-size: 0.97em; }
    .places button:hover { background: var(--wash); }
    .places button[aria-current="page"] { background: var(--accent-wash); }
    .places .amount { margin-left: auto; }
    .tabs { padding-top: 14px; }
    .main { border-left: 1px solid var(--line); }
  }
  footer { grid-area: promise; padding: 20px 24px; color: var(--muted); font-size: 0.8em; }

  .main {
    --side: calc(max(0px, (100% - var(--column)) / 2) + var(--gutter)); /* to the column */
    display: grid;
    grid-area: main;
    grid-template: "tabs beside" auto "notices beside" auto "view beside" minmax(0, 1fr) "toasts toasts" auto / minmax(0, 1fr) auto;
    background: var(--background);
  }
  wamp-notices { grid-area: notices; }
  /* Views lie on top of each other: a hidden one keeps its size, and so its scroll position. */
  .view {
    position: relative;
    grid-area: view;
    overflow: hidden auto;
    overscroll-behavior: var(--overscroll, contain);
    outline-offset: -2px;
  }
  .view[inert] { visibility: hidden; }
  .view.beside { --gutter: 20px; grid-area: beside; width: clamp(380px, 34vw, 520px); border-left: 1px solid var(--line); }
  /* In a row of their own, where they cover nothing. */
  wamp-toasts { grid-area: toasts; }
  wamp-loading { grid-area: view; }
  wamp-dialog { display: contents; }
  /* A modal dialog lies above the shield. */
  wamp-shield[raised] ~ wamp-dialog { pointer-events: none; }
`;
