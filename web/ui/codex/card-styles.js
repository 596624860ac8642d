import { css } from "lit";

export const cardStyles = css`
  article.card {
    display: flex;
    gap: 12px;
    padding: 13px 6px 6px 15px;
  }
  article.card.editing {
    padding: 12px;
    border-color: var(--line-strong);
  }
  article.selected {
    border-color: var(--accent);
    background: color-mix(in srgb, var(--accent) 5%, var(--surface));
  }
  article > input {
    margin-top: 0.25em;
  }
  article > .stack {
    --gap: 5px;
  }
  .prose {
    padding-right: 8px;
    line-height: 1.55;
  }
  .replaced .prose {
    color: var(--muted);
  }
  .status {
    font-weight: 500;
  }
  .relevance {
    display: inline-flex;
    align-items: center;
    gap: 7px;
    color: var(--accent);
    font-variant-numeric: tabular-nums;
  }
  .relevance progress {
    width: 36px;
  }
  .source a {
    color: inherit;
  }
  .conflict {
    color: var(--warning);
  }
  .metadata :is(dt, dd) {
    display: inline;
  }
  .metadata dt::after {
    content: ":";
  }
  footer, .actions {
    display: flex;
    align-items: end;
  }
  footer .meta {
    gap: 4px 8px;
    min-height: 32px;
    padding: 4px 0;
  }
  footer .chip {
    min-height: 22px;
    padding: 0 8px;
    font-size: 0.95em;
  }
  .pinned {
    color: var(--accent);
  }
  @media (hover: hover) {
    article:not(:hover, :focus-within) .actions { opacity: 0.7; }
  }
`;
