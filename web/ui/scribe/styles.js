import { css } from "lit";

export const scribeStyles = css`
  :host {
    display: flex;
    flex-direction: column;
    height: 100%;
    min-height: 0;
  }
  .bar {
    gap: 4px;
    min-height: 62px;
    padding: 8px calc(var(--side) - 8px) 8px var(--side);
    border-bottom: 1px solid var(--line);
  }
  h2 {
    font-size: 1.2em;
  }
  .log, wamp-scribe-setup {
    position: relative;
    flex: 1;
    min-height: 0;
    overflow-y: auto;
    overscroll-behavior: contain;
  }
  .log {
    padding: 16px var(--side);
    outline-offset: -2px;
  }

  .turn, .ask form, .offer, .composer {
    --gap: 8px;
  }
  .turn + .turn {
    margin-top: 24px;
  }
  .question {
    align-self: end;
    max-width: 85%;
    margin-bottom: 4px;
    padding: 8px 13px;
    border-radius: calc(var(--radius) * 1.5);
    border-end-end-radius: calc(var(--radius) * 0.4);
    background: var(--accent-wash);
  }
  .thinking {
    animation: breathe 1s ease-in-out infinite alternate;
  }
  @keyframes breathe {
    to { color: var(--accent); }
  }

  .call {
    color: var(--muted);
    font-size: 0.87em;
  }
  .call summary {
    min-height: 28px;
    padding: 0 9px;
    border: 1px solid var(--line);
    border-radius: var(--small-radius);
  }
  .call summary:hover {
    background: var(--wash);
  }
  .call code {
    flex: none;
    max-width: 50%;
    color: var(--text);
    font-size: 0.92em;
  }
  .call .outcome {
    flex: none;
  }
  .call.failed :is(.icon, .outcome) {
    color: var(--warning);
  }
  .call pre {
    margin-top: 4px;
    font-size: 0.92em;
  }
  .reason, .caption {
    padding-inline: 6px;
  }
  .caption {
    color: var(--muted);
    font-size: 0.8em;
    font-weight: 600;
  }
  .offer .spacer {
    flex-basis: 10em;
  }

  .citation {
    flex: none;
    padding: 1.5px 6px;
    border-radius: 10px;
    background: var(--accent-wash);
    color: var(--accent);
    font-size: 11.5px;
    font-weight: 600;
    cursor: pointer;
  }
  .answer .citation {
    margin-inline: 1px;
    vertical-align: 0.12em;
  }
  button.source {
    justify-content: start;
    gap: 8px;
    width: 100%;
    min-height: 28px;
    padding: 4px 6px;
    border-color: transparent;
    background: none;
    color: var(--muted);
    font-size: 0.87em;
    font-weight: 400;
    line-height: 1.4;
    text-align: start;
    overflow-wrap: inherit;
  }
  button.source:hover {
    background: var(--wash);
    color: var(--text);
  }
  .source time {
    flex: none;
    font-size: 0.9em;
  }
  .source-text {
    flex: 1;
    --lines: 1;
  }
  button.source.again {
    align-items: baseline;
    color: var(--text);
  }
  .matches .caption {
    margin-block: 10px 6px;
  }
  .matches button.source {
    display: grid;
    grid-template-columns: auto 1fr auto;
    row-gap: 2px;
    align-items: baseline;
    margin-bottom: 6px;
    padding: 9px 11px;
    border-color: var(--line);
    background: var(--surface);
    font-size: 0.93em;
  }
  .matches .source time {
    grid-column: 2;
  }
  :is(.matches, .again) .source-text {
    grid-column: 2 / -1;
    color: var(--text);
    --lines: 4;
  }

  .composer {
    padding: 4px var(--side) 16px;
  }
  .composer form {
    align-items: end;
  }
  .composer textarea {
    min-height: 40px;
    max-height: 11em;
    padding: 8px 12px;
    resize: none;
  }
  .composer form button.icon-only {
    width: 40px;
    min-height: 40px;
  }
  .stop .icon {
    fill: currentColor;
  }
`;
