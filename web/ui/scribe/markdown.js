// A model's reply is untrusted. Only marked's lexer is used: its tokens become Lit templates, so
// no string is ever parsed as HTML, and nothing is fetched until the person clicks a link.
import { html, nothing } from "lit";
import { Lexer } from "marked";

/** @typedef {import("marked").MarkedToken} Token */
/** @typedef {(id: string, label: string) => unknown} Cite Draws a link to an entry. */

const ENTRY_LINK = "entry:";
const SAFE_LINK = /^(https?:\/\/|mailto:)/i;
/** @type {Record<string, string>} */
const ENTITIES = { amp: "&", lt: "<", gt: ">", quot: '"', "#39": "'", apos: "'", nbsp: "\u00a0" };

/** @param {string} text @param {Cite} cite */
export function markdown(text, cite) {
  try {
    return draw(Lexer.lex(text, { gfm: true, breaks: true }), cite);
  } catch {
    // Thousands of nested quotes or lists overflow the lexer's stack.
    return html`<p class="prose">${text}</p>`;
  }
}

/** @param {import("marked").Token[]} tokens @param {Cite} cite @returns {unknown[]} */
function draw(tokens, cite) {
  return tokens.map((token) => drawToken(/** @type {Token} */ (token), cite));
}

/** @param {Token} token @param {Cite} cite @returns {unknown} */
function drawToken(token, cite) {
  switch (token.type) {
    case "paragraph":
      return html`<p>${draw(token.tokens, cite)}</p>`;
    case "heading":
      return html`<h3>${draw(token.tokens, cite)}</h3>`;
    case "blockquote":
      return html`<blockquote>${draw(token.tokens, cite)}</blockquote>`;
    case "list":
      return list(token, cite);
    case "table":
      return table(token, cite);
    case "code":
      return html`<pre>${token.text}</pre>`;
    case "hr":
      return html`<hr />`;
    case "br":
      return html`<br />`;
    case "strong":
      return html`<strong>${draw(token.tokens, cite)}</strong>`;
    case "em":
      return html`<em>${draw(token.tokens, cite)}</em>`;
    case "del":
      return html`<del>${draw(token.tokens, cite)}</del>`;
    case "codespan":
      return html`<code>${token.text}</code>`;
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "link":
      return token.href.startsWith(ENTRY_LINK)
        ? cite(token.href.slice(ENTRY_LINK.length), token.text)
        : link(token.href, draw(token.tokens, cite));
    case "image":
      return html`<span class="muted">[image not loaded${token.text && `: ${token.text}`}]</span>`;
    case "text":
      return token.tokens ? draw(token.tokens, cite) : decode(token.text);
    case "escape":
      return token.text;
    case "html":
      return token.block ? html`<p class="prose">${token.raw.trimEnd()}</p>` : token.raw;
    case "space":
    case "def":
      return nothing;
    default:
      return token.raw;
  }
}

/** The title shows where a link really leads. @param {string} href @param {unknown} content */
function link(href, content) {
  if (!SAFE_LINK.test(href)) return content;
  return html`<a href=${href} title=${href} target="_blank" rel="noopener noreferrer">${content}</a>`;
}

/** @param {import("marked").Tokens.List} token @param {Cite} cite */
function list(token, cite) {
  const items = token.items.map((item) => html`<li>${draw(item.tokens, cite)}</li>`);
  return token.ordered ? html`<ol start=${token.start}>${items}</ol>` : html`<ul>${items}</ul>`;
}

/** @param {import("marked").Tokens.Table} token @param {Cite} cite */
function table(token, cite) {
  const header = token.header.map((cell) => html`<th>${draw(cell.tokens, cite)}</th>`);
  const rows = token.rows.map(
    (row) => html`<tr>${row.map((cell) => html`<td>${draw(cell.tokens, cite)}</td>`)}</tr>`,
  );
  return html`<table><thead><tr>${header}</tr></thead><tbody>${rows}</tbody></table>`;
}

/** The lexer leaves character references for an HTML parser to read. @param {string} text */
function decode(text) {
  return text.replace(/&(amp|lt|gt|quot|#39|apos|nbsp);/g, (_, name) => ENTITIES[name]);
}
