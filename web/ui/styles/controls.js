import { css } from "lit";

/**
 * Buttons: plain, .primary, .quiet, .danger, .icon-only, .link, .link.text, .chip.
 * Fields: `<label class="field">Name <input></label>`, and `choice` in ../fields.js.
 */
export const controls = css`
  button, input, select, textarea {
    color: inherit;
    font: inherit;
  }

  button, .button {
    display: inline-flex;
    align-items: center;
    justify-content: center;
    gap: 6px;
    min-height: 34px;
    padding: 0 12px;
    border: 1px solid var(--line-strong);
    border-radius: var(--small-radius);
    background: var(--surface);
    font-size: 0.93em;
    font-weight: 500;
    line-height: 1.2;
    overflow-wrap: normal;
    cursor: pointer;
    transition: background-color 0.12s, border-color 0.12s;
  }
  button:hover, .button:hover {
    background: color-mix(in srgb, var(--text) 5%, var(--surface));
  }
  button:disabled {
    opacity: 0.5;
    cursor: default;
  }
  button.primary {
    border-color: transparent;
    background: var(--accent);
    color: var(--on-accent);
  }
  button.primary:hover:enabled {
    background: color-mix(in srgb, var(--accent) 86%, var(--text));
  }
  button.quiet, button.icon-only {
    border-color: transparent;
    background: none;
    color: var(--muted);
  }
  button.quiet:hover:enabled, button.icon-only:not(.primary):hover:enabled {
    background: var(--wash);
    color: var(--text);
  }
  button.icon-only {
    flex: none;
    width: 34px;
    padding: 0;
    font-size: 1em;
  }
  button.icon-only.primary {
    background: var(--accent);
    color: var(--on-accent);
  }
  button.danger {
    color: var(--danger);
  }
  button.danger.primary, button.danger.primary:hover:enabled {
    background: var(--danger);
    color: var(--surface);
  }
  button.link {
    display: inline;
    min-height: 0;
    padding: 0;
    border: 0;
    background: none;
    color: var(--accent);
    font-size: 1em;
    line-height: inherit;
    overflow-wrap: inherit;
    text-align: start;
    text-decoration: underline;
    text-underline-offset: 0.15em;
  }
  button.link.text { color: inherit; font-weight: 400; }
  button.link.text:not(:hover) { text-decoration: none; }
  button.link.small { font-size: 0.87em; }

  .chip {
    display: inline-flex;
    align-items: center;
    gap: 5px;
    max-width: 100%;
    min-height: 24px;
    padding: 2px 9px;
    border: 1px solid transparent;
    border-radius: 12px;
    background: var(--wash);
    color: var(--muted);
    font-size: 0.83em;
    font-weight: 500;
    overflow-wrap: anywhere;
  }
  button.chip:hover {
    background: var(--accent-wash);
    color: var(--accent);
  }
  button.chip[aria-pressed="true"] {
    background: var(--accent);
    color: var(--on-accent);
  }

  input:where(:not([type="checkbox"], [type="radio"], [type="file"])), select, textarea {
    width: 100%;
    min-width: 0;
    min-height: 36px;
    padding: 6px 10px;
    border: 1px solid var(--line-strong);
    border-radius: var(--small-radius);
    background: var(--surface);
  }
  :is(input:not([type="checkbox"], [type="radio"]), select, textarea):focus-visible {
    outline-offset: -1px;
  }
  textarea {
    display: block;
    field-sizing: content;
    resize: vertical;
  }
  ::placeholder {
    color: var(--muted);
    opacity: 1;
  }
  input[type="checkbox"], input[type="radio"] {
    flex: none;
    width: 16px;
    height: 16px;
    margin: 0;
    accent-color: var(--accent);
  }
  fieldset {
    min-width: 0;
    margin: 0;
    padding: 0;
    border: 0;
  }
  legend {
    padding: 0;
  }
  .field {
    display: grid;
    gap: 4px;
    font-size: 0.93em;
    font-weight: 500;
  }
  .field > * {
    font-weight: 400;
  }
  .choice {
    display: flex;
    align-items: start;
    gap: 10px;
    cursor: pointer;
  }
  .choice > input {
    margin-top: 0.22em;
  }
  .choice .hint {
    display: block;
  }

  progress {
    display: block;
    width: 100%;
    height: 4px;
    overflow: hidden;
    border: 0;
    border-radius: 2px;
    appearance: none;
    background: var(--line);
  }
  progress::-webkit-progress-bar {
    background: none;
  }
  progress::-webkit-progress-value {
    background: var(--accent);
    transition: width 0.2s;
  }
  progress::-moz-progress-bar {
    background: var(--accent);
  }
  progress:indeterminate {
    background: linear-gradient(90deg, transparent, var(--accent), transparent) 0 / 40% no-repeat
      var(--line);
    animation: sweep 1.3s linear infinite;
  }
  progress:indeterminate::-moz-progress-bar {
    background: none;
  }
  @keyframes sweep {
    from { background-position: -70%; }
    to { background-position: 170%; }
  }

  @media (pointer: coarse) {
    button:not(.link, .chip), .button { min-height: 40px; }
    button.icon-only { width: 40px; }
    button.chip { min-height: 30px; border-radius: 15px; }
    /* iOS zooms the page when a field under 16px takes focus. */
    input, select, textarea { font-size: max(16px, 1em); }
  }
`;
