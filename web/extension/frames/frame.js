// What the picker and the prompt share, as frames in a page that may be hostile.

/** A frame has to be in plain sight for this long before it takes a press. */
const GLANCE_MS = 500;

/**
 * The line to the content script that opened this frame. Nothing comes if the page opened it.
 * @param {(message: any, origin: string) => void} hear
 */
export async function connect(hear) {
  const { id = 0, url = "" } = (await chrome.tabs.getCurrent()) ?? {};
  const port = chrome.tabs.connect(id, { name: location.hash.slice(1), frameId: 0 });
  port.onMessage.addListener((message) => hear(message, new URL(url).origin));
  port.onDisconnect.addListener(() => chrome.runtime.lastError); // Reading it quiets the console.
  return port;
}

/**
 * Tells whether the page covers, fades or distorts the frame, which only the browser knows. A press
 * may count once it has been `seen` for a moment. Returns a function that starts that moment again.
 * @param {(state: "covered" | "new" | "seen") => void} onChange
 */
export function watchSight(onChange) {
  let [isKnown, isInSight, timer] = [false, true, 0];

  function glance() {
    clearTimeout(timer);
    onChange(isInSight ? "new" : "covered");
    if (isKnown && isInSight) timer = window.setTimeout(() => onChange("seen"), GLANCE_MS);
  }

  const options = { threshold: 0.9, trackVisibility: true, delay: 100 };
  new IntersectionObserver((changes) => {
    const last = /** @type {IntersectionObserverEntry & {isVisible: boolean}} */ (changes.at(-1));
    [isKnown, isInSight] = [true, last.isVisible && last.intersectionRatio >= options.threshold];
    glance();
  }, options).observe(document.documentElement);
  return glance;
}
