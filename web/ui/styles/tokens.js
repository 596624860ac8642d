import { unsafeCSS } from "lit";
import { withLightDark } from "../../sdk/dialogs/light-dark.js";

/**
 * Each `--wamp-*` property is the site's to set (docs/panel.md); the short names are ours.
 * Sizes are in px or em, never rem: sites change the root font size.
 */
const TOKENS = `
  :host {
    --background: var(--wamp-background, light-dark(#f8f7f4, #161719));
    --surface: var(--wamp-surface, light-dark(#ffffff, #202225));
    --text: var(--wamp-text, light-dark(#1e2124, #ebeae6));
    --muted: var(--wamp-muted, light-dark(#5f6368, #a3a6ab));
    --line: var(--wamp-border, light-dark(#e5e2db, #323539));
    --accent: var(--wamp-accent, light-dark(#17665a, #74cdb9));
    --on-accent: var(--wamp-on-accent, light-dark(#ffffff, #0c201c));
    --danger: var(--wamp-danger, light-dark(#b02e23, #f59a8f));
    --warning: light-dark(#845400, #e9bd68);
    --radius: var(--wamp-radius, 12px);
    --font: var(--wamp-font, system-ui, -apple-system, "Segoe UI", Roboto, sans-serif);
    --heading-font: var(--wamp-heading-font, var(--font));
    --mono: ui-monospace, "SF Mono", "Cascadia Mono", Menlo, Consolas, monospace;

    --column: 780px;
    --wash: color-mix(in srgb, var(--text) 5.5%, transparent);
    --accent-wash: color-mix(in srgb, var(--accent) 11%, transparent);
    --line-strong: color-mix(in srgb, var(--text) 18%, var(--line));
    --small-radius: calc(var(--radius) * 0.75);
    --shadow: 0 1px 2px rgb(0 0 0 / 0.06), 0 10px 32px -6px rgb(0 0 0 / 0.22);
  }
`;

export const tokens = unsafeCSS(withLightDark(TOKENS));
