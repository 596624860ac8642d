import { css } from "lit";

/** Plain elements, and helpers. A `.row` wraps and a `.line` does not; `.grow` wraps before it is squeezed. */
export const elements = css`
  :host {
    display: block;
    min-width: 0;
    overflow-wrap: anywhere; /* People's texts may hold a word of any length. */
  }
  *,
  *::before,
  *::after {
    box-sizing: border-box;
  }
  [hidden],
  :host([hidden]) {
    display: none !important;
  }
  :focus-visible {
    outline: 2px solid var(--accent);
    outline-offset: 2px;
  }
  [tabindex="-1"]:is(h1, h2, h3):focus-visible {
    outline: none;
  }

  h1, h2, h3, h4, p, ul, ol, dl, dd, figure, pre, blockquote {
    margin: 0;
  }
  h1, h2 {
    font: 650 1.35em / 1.25 var(--heading-font);
    letter-spacing: -0.015em;
  }
  h3, h4 {
    font-size: 1em;
    font-weight: 600;
  }
  strong {
    font-weight: 600;
  }
  a {
    color: var(--accent);
    text-underline-offset: 0.15em;
  }
  code, pre, kbd {
    font: 0.85em / 1.55 var(--mono);
  }
  pre {
    padding: 10px 12px;
    border-radius: var(--small-radius);
    background: var(--wash);
    white-space: pre-wrap;
  }
  blockquote {
    padding-inline-start: 12px;
    border-inline-start: 2px solid var(--line-strong);
  }
  summary {
    cursor: pointer;
  }
  summary.line::-webkit-details-marker {
    display: none;
  }
  ul.plain, ol.plain {
    padding: 0;
    list-style: none;
  }

  .icon {
    flex: none;
    width: 1.15em;
    height: 1.15em;
    fill: none;
    stroke: currentColor;
    stroke-width: 1.75;
    stroke-linecap: round;
    stroke-linejoin: round;
    vertical-align: -0.2em;
  }
  .stack {
    display: flex;
    flex-direction: column;
    gap: var(--gap, 12px);
  }
  .stack > * {
    --gap: initial;
  }
  .line, .row {
    display: flex;
    align-items: center;
    gap: 8px;
  }
  .row {
    flex-wrap: wrap;
  }
  .grow {
    flex: 1 1 16em;
  }
  .spacer {
    flex: 1;
    min-width: 0;
  }
  .muted {
    color: var(--muted);
  }
  .small {
    font-size: 0.87em;
  }
  .amount {
    font-weight: 400;
  }
  .prose {
    white-space: pre-wrap;
  }
  .ellipsis { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
  .clamp { display: -webkit-box; overflow: hidden; -webkit-box-orient: vertical; -webkit-line-clamp: var(--lines, 3); }
  .card {
    padding: 16px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--surface);
  }
  .visually-hidden {
    position: absolute;
    width: 1px;
    height: 1px;
    overflow: hidden;
    clip-path: inset(50%);
    white-space: nowrap;
  }

  @media (prefers-reduced-motion: reduce) {
    *,
    ::backdrop {
      animation: none !important;
      transition: none !important;
    }
  }
`;
