import { css } from "lit";

/** For what ../markdown.js draws inside an element of the class `markdown`. */
export const markdown = css`
  .markdown {
    :is(p, ul, ol, pre, blockquote, table, h3):not(:first-child) { margin-top: 0.55em; }
    li > :is(ul, ol):not(:first-child) { margin-top: 0; }
    :is(ul, ol) { padding-inline-start: 1.9em; }
    code {
      padding: 1px 4px;
      border-radius: 4px;
      background: var(--wash);
    }
    hr {
      border: 0;
      border-top: 1px solid var(--line);
    }
    table {
      width: 100%;
      border-collapse: collapse;
      font-size: 0.93em;
    }
    :is(th, td) {
      padding: 4px 8px 4px 0;
      border-bottom: 1px solid var(--line);
      text-align: start;
      vertical-align: top;
    }
  }
`;
