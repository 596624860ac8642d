import { css } from "lit";

/** What the views share: a scrolling column with a heading, and lists of rows. */
export const layout = css`
  .column {
    display: flex;
    flex-direction: column;
    gap: 14px;
    max-width: var(--column);
    margin: 0 auto;
    padding: var(--column-top) var(--gutter) 40px;
  }
  .heading {
    display: grid;
    gap: 4px;
    margin-bottom: 4px;
  }
  .heading h2 { flex: auto; }
  .meta {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 2px 12px;
    color: var(--muted);
    font-size: 0.83em;
  }
  .rows {
    padding: 0;
    list-style: none;
  }
  .rows > li {
    padding: 12px 0;
    border-top: 1px solid var(--line);
  }
  .rows > li:last-child {
    padding-bottom: 0;
  }
  /* The control that failed may be far down the list. */
  .failure {
    position: sticky;
    top: 8px;
    z-index: 2;
  }
  .back { align-self: start; margin: 0 0 -6px -8px; padding: 0 8px; }
  [role="listitem"] { padding-bottom: 8px; }
  .unseen { overflow-anchor: none; }
  .end {
    justify-content: end;
  }
`;
