// Tells when the person has spent time on a page, also after a single-page navigation.

import { onReal } from "./events.js";

const DWELL_SECONDS = 15;
/** Time counts for this long after a sign of the person, so a page that moves on alone gets none. */
const PRESENT_MS = 60e3;

/** @param {() => boolean} isOn @param {() => unknown} onDwelt */
export function watchDwelling(isOn, onDwelt) {
  let [address, seconds, lastSign] = ["", 0, Date.now()];
  for (const type of /** @type {const} */ (["pointermove", "pointerdown", "keydown", "focus"])) {
    onReal(type, ({ target }) => {
      if (type !== "focus" || target === window) lastSign = Date.now();
    });
  }
  setInterval(() => {
    // A place on the page is the same page, but an app's route is not.
    const now = location.href.replace(/#(?![/!]).*/, "");
    if (now !== address) [address, seconds] = [now, 0];
    if (document.hidden || !isOn() || Date.now() - lastSign > PRESENT_MS) return;
    if (++seconds === DWELL_SECONDS) onDwelt();
  }, 1000);
}
