// The button beside the box and the shortcut, which open the picker and insert what it gives back.

import { focusedBox, prepend, textOf, visiblePart } from "./boxes.js";
import { isForInputMethod, onReal } from "./events.js";
import { draw, openFrame, place } from "./overlay.js";

const NAME = "Add from my memory";
const BOOK =
  "M12 6.5C10 5 7 4.6 3.5 5v13c3.5-.4 6.5 0 8.5 1.5 2-1.5 5-1.9 8.5-1.5V5C17 4.6 14 5 12 6.5v13";
const [BUTTON, MARGIN] = [26, 8];
/** The same whatever it shows, so that its size tells the page nothing. */
const PICKER = { width: 420, height: 400 };
const FOLLOWS_EVERY_MS = 250;

/** @param {() => boolean} isOn */
export function offerPicker(isOn) {
  const button = makeButton();
  /** @type {import("./overlay.js").Frame | undefined} */
  let picker;

  function follow() {
    if (!isOn()) picker?.close();
    const box = isOn() && !picker && !document.hidden && focusedBox();
    if (!box) return button.remove();
    draw(button, box);
    place(button, beside(box, BUTTON, BUTTON));
  }

  function open() {
    const box = isOn() && !picker && focusedBox();
    if (!box) return;
    picker = openFrame("picker", NAME, {
      takesFocus: true,
      hear({ text }) {
        picker?.close();
        if (text) prepend(box, `${text}\n\n`);
        else box.focus();
      },
      onClose() {
        picker = undefined;
      },
    });
    const width = Math.min(PICKER.width, innerWidth - 2 * MARGIN);
    const height = Math.min(PICKER.height, innerHeight - 2 * MARGIN);
    picker.place({ width, height, ...beside(box, width, height) });
    const since = Math.floor(performance.timeOrigin);
    picker.tell({ draft: textOf(box), address: location.href, since });
    follow();
  }

  button.addEventListener("mousedown", (event) => event.preventDefault()); // The box keeps its focus.
  button.addEventListener("click", ({ isTrusted }) => isTrusted && open());
  onReal("keydown", (event) => {
    const { key, code, ctrlKey, altKey, shiftKey, metaKey } = event;
    // In a layout with no Latin letters, it is the key in the place of M.
    const isM = /^[ -~]$/.test(key) ? key.toLowerCase() === "m" : code === "KeyM";
    if (!isM || !ctrlKey || altKey || shiftKey || metaKey || isForInputMethod(event)) return;
    if (!isOn() || !focusedBox()) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    open();
  });
  chrome.runtime.onMessage.addListener(({ command }) => {
    if (command === "picker") open();
  });
  onReal("pointerdown", () => picker?.close());
  navigation.addEventListener("currententrychange", ({ from }) => {
    if (from.url !== location.href) picker?.close();
  });
  onReal("focusin", follow);
  onReal("scroll", () => button.isConnected && follow());
  setInterval(follow, FOLLOWS_EVERY_MS);
}

/**
 * Above the box's right end, or below it if there is no room, and always inside the window.
 * @param {HTMLElement} box @param {number} width @param {number} height
 */
function beside(box, width, height) {
  const { top, right, bottom } = visiblePart(box);
  const above = top - height - MARGIN;
  const fitsBelow = bottom + height + 2 * MARGIN <= innerHeight;
  const within = (/** @type {number} */ at, /** @type {number} */ last) =>
    Math.max(MARGIN, Math.min(at, last - MARGIN));
  return {
    left: within(right - width, innerWidth - width),
    top: within(above < MARGIN && fitsBelow ? bottom + MARGIN : above, innerHeight - height),
  };
}

function makeButton() {
  const [svg, path] = ["svg", "path"].map((tag) =>
    document.createElementNS("http://www.w3.org/2000/svg", tag),
  );
  svg.setAttribute("viewBox", "0 0 24 24");
  path.setAttribute("d", BOOK);
  svg.append(path);
  const button = document.createElement("button");
  button.append(svg);
  return Object.assign(button, { ariaLabel: NAME, title: `${NAME} (Ctrl+M)`, tabIndex: -1 });
}
