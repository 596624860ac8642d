import "./frame/app.js";

// The site lays out the element itself. Nothing that it sets there is inherited by the interface.
const STYLES = `
  :host { display: block; height: 600px; }
  :host([hidden]) { display: none; }
  div { all: initial; display: block; height: 100%; overflow: hidden; border-radius: inherit;
    visibility: inherit; isolation: isolate; --overscroll: auto; }
`;

/**
 * Fills a `<wamp-memory>` element with the interface.
 * @param {import("./base.js").Host} host
 * @param {HTMLElement} element
 */
export function mountInline(host, element) {
  if (element.shadowRoot) return; // It has only been moved.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(STYLES);
  const frame = document.createElement("div");
  const { views } = element.dataset;
  frame.append(Object.assign(document.createElement("wamp-app"), { host, views }));
  // A site sees our fields only as this element, so its one-letter shortcuts would fire on typing.
  for (const type of ["keydown", "keypress", "keyup"]) {
    frame.addEventListener(type, (event) => event.stopPropagation());
  }
  const root = element.attachShadow({ mode: "open" });
  root.adoptedStyleSheets = [sheet];
  root.append(frame);
}
