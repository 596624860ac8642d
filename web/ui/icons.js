import { html } from "lit";

/** @param {number} x @param {number} y @param {number} r */
const circle = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

/** Stroked outlines on a 24-unit grid. */
const PATHS = {
  app: "M4 5h16v14H4zM4 9.5h16",
  back: "M19 12H5m6-6-6 6 6 6",
  bin: "M4.5 7h15M9.5 7V4.5h5V7M6.5 7l.8 12.5h9.4L17.5 7M10.3 11v5m3.4-5v5",
  book: "M12 6.5C10 5 7 4.6 3.5 5v13c3.5-.4 6.5 0 8.5 1.5 2-1.5 5-1.9 8.5-1.5V5C17 4.6 14 5 12 6.5v13",
  calendar: "M4.5 6h15v14h-15zM4.5 10.5h15M8.5 3.5v4m7-4v4",
  chat: "M4 5h16v11.5h-9L7 20v-3.5H4z",
  check: "m5 12.5 4.5 4.5L19 7.5",
  close: "m6 6 12 12M18 6 6 18",
  cloud: "M7 18.5a4.2 4.2 0 0 1-.5-8.4 5.6 5.6 0 0 1 11 0 4.2 4.2 0 0 1-.5 8.4z",
  code: "m8 7.5-4.5 4.5L8 16.5m8-9 4.5 4.5-4.5 4.5M13.3 5.5l-2.6 13",
  down: "m6.5 9.5 5.5 5.5 5.5-5.5",
  download: "M12 4v11m-4.5-4.5L12 15l4.5-4.5M5 19.5h14",
  edit: "m4.5 19.5 1-4.5L16 4.5 19.5 8 9 18.5zM13.5 7l3.5 3.5",
  file: "M6 3.5h8l4.5 4.5v12.5H6zM13.5 3.5v5h5",
  filter: "M4 7h16M7 12h10M10 17h4",
  graph: `${circle(6, 12, 2.5)}${circle(17.5, 5.5, 2.5)}${circle(17.5, 18.5, 2.5)}M8.3 10.7l7-3.9M8.3 13.3l7 3.9`,
  history: "M4 12a8 8 0 1 0 2.5-5.8L4 8.5M4 4.5v4h4M12 8v4.3l3 1.7",
  inbox: "M4 13.5 6.5 5h11l2.5 8.5V19H4zM4 13.5h4.5l1 2.5h5l1-2.5H20",
  info: `${circle(12, 12, 8.5)}M12 11v5m0-8v.1`,
  minus: "M5 12h14",
  more: `${circle(5.5, 12, 0.8)}${circle(12, 12, 0.8)}${circle(18.5, 12, 0.8)}`,
  person: `${circle(12, 8, 3.5)}M5 20c.5-3.5 3-5.5 7-5.5s6.5 2 7 5.5`,
  pin: "M8.5 4h7l-.7 6 3.2 4.5H6L9.2 10zM12 14.5v6",
  plus: "M12 5v14M5 12h14",
  replace: "M4 8.5h15M15 4.5l4 4-4 4M20 15.5H5m4-4-4 4 4 4",
  right: "m9.5 6.5 5.5 5.5-5.5 5.5",
  search: `${circle(10.5, 10.5, 6)}M15 15l5 5`,
  send: "M12 19V5m-6 6 6-6 6 6",
  settings: `M4 8h8m5 0h3M4 16h3m5 0h8${circle(14.5, 8, 2.5)}${circle(9.5, 16, 2.5)}`,
  spark:
    "M12 3.5c.8 5 3.5 7.7 8.5 8.5-5 .8-7.7 3.5-8.5 8.5-.8-5-3.5-7.7-8.5-8.5 5-.8 7.7-3.5 8.5-8.5z",
  stop: "M7 7h10v10H7z",
  tag: "M4 4h7.5l8.5 8.5-7.5 7.5L4 11.5zM8.3 8.3v.1",
  transfer: "M8 19V5M4.5 8.5 8 5l3.5 3.5M16 5v14m-3.5-3.5L16 19l3.5-3.5",
  upload: "M12 15V4M7.5 8.5 12 4l4.5 4.5M5 19.5h14",
  warning: "M12 4 3 19.5h18zM12 10v4.5m0 2.5v.1",
};

/** @typedef {keyof typeof PATHS} IconName */

/** Decoration only: the control that holds an icon needs a name of its own. @param {IconName} name */
export function icon(name) {
  return html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
    <path d=${PATHS[name]}></path>
  </svg>`;
}
