// The quiet prompt for new facts, in a frame, where the site cannot press Keep.

import { suggest } from "../../ui/prompts.js";
import { request } from "../deliver.js";
import { connect, watchSight } from "./frame.js";

/** For the prompt's own distance from the window's edge, and for its shadow. */
const MARGINS = 44;

/** As much of a Host as the prompt uses. @type {any} */
const host = {
  on: () => () => {},
  request: (/** @type {string} */ method, /** @type {object} */ params) =>
    request(method, { ...params, space: host.space }),
};

let isSeen = false;
const prompts = () =>
  /** @type {import("lit").LitElement} */ (document.querySelector("wamp-prompts"));
const showSight = () => prompts()?.toggleAttribute("inert", !isSeen);
const glance = watchSight((state) => {
  isSeen = state === "seen";
  showSight();
});

const resizing = new ResizeObserver(async ([{ contentRect }]) => {
  const { height } = contentRect;
  (await line).postMessage(height ? { height: height + MARGINS } : { isDone: true });
});

const line = connect(async ({ space, suggestions }) => {
  const isFirst = !prompts();
  host.space = space;
  suggest(host, space, suggestions);
  if (!isFirst) return;
  glance();
  await prompts().updateComplete;
  resizing.observe(/** @type {Element} */ (prompts().renderRoot.querySelector("aside")));
});
