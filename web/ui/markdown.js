// Entries and a model's replies are untrusted. Only marked's lexer is used: its tokens become Lit
// templates, so no string is ever parsed as HTML, and nothing is fetched until a link is clicked.
import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import { Lexer } from "marked";
import { opening } from "./format.js";

/** @typedef {import("marked").MarkedToken} Token */
/** @typedef {(id: string, label: string) => unknown} Cite Draws a link to an entry. */
/** @typedef {{cite?: Cite, openName?: (name: string) => void, asTyped?: typeof wouldMislead}} Manner */

const ENTRY_LINK = "entry:";
const NAME_LINK = /(\[\[[^[\]\n]{1,200}\]\])/;
const SAFE_LINK = /^(https?:\/\/|mailto:)/i;
/** @type {Record<string, string>} */
const ENTITIES = { amp: "&", lt: "<", gt: ">", quot: '"', "#39": "'", apos: "'", nbsp: "\u00a0" };

/** A model's reply. @param {string} text @param {Cite} cite */
export const markdown = (text, cite) => drawText(text, { cite });

/**
 * An entry's text, which is read again only when it changes.
 * @param {string} text
 * @param {Manner["openName"]} [openName] what a click on a [[link]] does
 */
export function entryText(text, openName) {
  const drawn = guard([text], () => drawText(text, { asTyped: wouldMislead, openName }));
  return html`<div class="markdown prose" dir="auto">${drawn}</div>`;
}

/** The start of an entry's text on one line, without its marks. @param {string} text @param {number} length */
export function gist(text, length) {
  return opening(wordsOf(lex(text.slice(0, 2 * length + 200))), length) || opening(text, length);
}

/** @param {string} text an entry's */
export const quoted = (text) => `“${gist(text, 40)}”`;

/**
 * Most entries are not Markdown, and agents read all of one. So whatever drawing would hide or
 * alter stays as it was typed: `\\server`, `2*3*4`, `__init__`, `&amp;`, "2019. Moved", or a
 * link's definition.
 * @param {Token} token
 * @param {{raw: string}} [previous]
 */
function wouldMislead(token, previous) {
  switch (token.type) {
    case "def":
    case "escape":
    case "image":
      return true;
    case "text":
      return !token.tokens;
    case "link":
      return !SAFE_LINK.test(token.href) || Boolean(token.title) || !token.text.trim();
    case "del":
      return !token.raw.startsWith("~~");
    case "em":
    case "strong":
      return /^__\w+__$/.test(token.raw) || /[\w/]/.test(previous?.raw.at(-1) ?? "");
    case "list":
      return token.ordered && token.items.some(({ raw }) => Number.parseInt(raw, 10) > 99);
    case "code":
      return /\s/.test(token.lang ?? "");
    case "table":
      return token.raw.split("\n").some(
        (row) =>
          row
            .trim()
            .replace(/^\||\|$|\\\|/g, "")
            .split("|").length > token.header.length,
      );
    default:
      return false;
  }
}

/** @param {string} text @returns {import("marked").Token[]} */
const lex = (text) => Lexer.lex(text, { gfm: true, breaks: true });

// Its patterns are compiled on first use, which would otherwise fall into the first list's task.
setTimeout(lex, 0, "A *text*");

/** @param {import("marked").Token[]} tokens @returns {string} */
function wordsOf(tokens) {
  return tokens
    .map((/** @type {any} */ token, index) => {
      if (wouldMislead(token, tokens[index - 1])) return token.raw;
      const cells = token.header && [token.header, ...token.rows].flat();
      const parts = token.items ?? cells;
      if (parts) return parts.map((/** @type {any} */ part) => `${wordsOf(part.tokens)} `).join("");
      const words = token.tokens ? wordsOf(token.tokens) : (token.text ?? " ");
      return /^(heading|paragraph|code|blockquote|text)$/.test(token.type) ? `${words} ` : words;
    })
    .join("");
}

/** @param {string} text @param {Manner} manner */
function drawText(text, manner) {
  try {
    return draw(lex(text), manner);
  } catch {
    // Thousands of nested quotes or lists overflow the lexer's stack.
    return html`<p class="prose">${text}</p>`;
  }
}

/** @param {import("marked").Token[]} tokens @param {Manner} manner @returns {unknown[]} */
function draw(tokens, manner) {
  return /** @type {Token[]} */ (tokens).map((token, index) => {
    if (!manner.asTyped?.(token, tokens[index - 1])) return drawToken(token, manner);
    if (token.type === "text" && manner.openName) return withNameLinks(token.raw, manner.openName);
    const isBlock = ["def", "list", "code", "table"].includes(token.type);
    return isBlock ? html`<p class="prose">${token.raw.trimEnd()}</p>` : token.raw;
  });
}

/** @param {string} text @param {(name: string) => void} open */
function withNameLinks(text, open) {
  return text.split(NAME_LINK).map((piece, index) => {
    const name = index % 2 && piece.slice(2, -2).split(/[|#]/)[0].split("/").at(-1)?.trim();
    return name ? html`<button class="link" @click=${() => open(name)}>${piece}</button>` : piece;
  });
}

/** @param {Token} token @param {Manner} manner @returns {unknown} */
function drawToken(token, manner) {
  switch (token.type) {
    case "paragraph":
      return html`<p>${draw(token.tokens, manner)}</p>`;
    case "heading":
      return html`<h3>${draw(token.tokens, manner)}</h3>`;
    case "blockquote":
      return html`<blockquote>${draw(token.tokens, manner)}</blockquote>`;
    case "list":
      return list(token, manner);
    case "table":
      return table(token, manner);
    case "code":
      return html`<pre>${token.text}</pre>`;
    case "hr":
      return html`<hr />`;
    case "br":
      return html`<br />`;
    case "strong":
      return html`<strong>${draw(token.tokens, manner)}</strong>`;
    case "em":
      return html`<em>${draw(token.tokens, manner)}</em>`;
    case "del":
      return html`<del>${draw(token.tokens, manner)}</del>`;
    case "codespan":
      return html`<code>${token.text}</code>`;
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "link":
      return manner.cite && token.href.startsWith(ENTRY_LINK)
        ? manner.cite(token.href.slice(ENTRY_LINK.length), token.text)
        : link(token.href, draw(token.tokens, manner));
    case "image":
      return html`<span class="muted">[image not loaded${token.text && `: ${token.text}`}]</span>`;
    case "text":
      return token.tokens ? draw(token.tokens, manner) : decode(token.text);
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

/** @param {import("marked").Tokens.List} token @param {Manner} manner */
function list(token, manner) {
  // Each item keeps the number that it was given.
  const items = token.items.map(
    ({ raw, tokens }) =>
      html`<li value=${token.ordered ? Number.parseInt(raw, 10) : nothing}>${draw(tokens, manner)}</li>`,
  );
  return token.ordered ? html`<ol>${items}</ol>` : html`<ul>${items}</ul>`;
}

/** @param {import("marked").Tokens.Table} token @param {Manner} manner */
function table(token, manner) {
  const header = token.header.map((cell) => html`<th>${draw(cell.tokens, manner)}</th>`);
  const rows = token.rows.map(
    (row) => html`<tr>${row.map((cell) => html`<td>${draw(cell.tokens, manner)}</td>`)}</tr>`,
  );
  return html`<table><thead><tr>${header}</tr></thead><tbody>${rows}</tbody></table>`;
}

/** The lexer leaves character references for an HTML parser to read. @param {string} text */
function decode(text) {
  return text.replace(/&(amp|lt|gt|quot|#39|apos|nbsp);/g, (_, name) => ENTITIES[name]);
}
