// Tells when the person has sent what they wrote.
//
// A real Enter or click is only a candidate. It was a send if a plain Enter emptied the box, which
// only a chat does; or if the text left the box and appeared in the page. Neither holds for a new
// line, for "Clear", for opening another conversation, or for a form that thanks the person.

import { focusedBox, shadowOf, textOf } from "./boxes.js";
import { Draft, lettersOf, wordsOf } from "./draft.js";
import { isCommand, isForInputMethod, onReal } from "./events.js";

/** How long a site may take to empty the box, and then to show the message. */
const [EMPTYING_MS, SHOWING_MS] = [60e3, 10e3];
const LOOKS_EVERY_MS = 200;
const WORDS_SOUGHT = 6;

/**
 * @typedef {{text: string, address: string, at: number}} Message
 *
 * @typedef {object} Candidate
 * @property {Message} message
 * @property {HTMLElement} box
 * @property {string} whole All that the box held.
 * @property {boolean} isByEnter A plain one, and nothing has been done to the text since.
 * @property {number} heldUntil When the box was last seen to hold it.
 * @property {number} shown How often the page showed the message before.
 */

/**
 * @param {() => boolean} isOn
 * @param {(message: Message) => void} onSent
 */
export function watchSending(isOn, onSent) {
  /** @type {WeakMap<HTMLElement, Draft>} */
  const drafts = new WeakMap();
  /** The last one that was written in. @type {HTMLElement | undefined} */
  let box;
  /** @type {Candidate | undefined} */
  let candidate;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;

  /** @param {string} text @param {boolean} [deletes] */
  function expect(text, deletes) {
    look();
    // Whoever goes on editing a text has not sent it.
    if (candidate && (deletes || text.trim()) && isHeld(candidate)) candidate = undefined;
    if (candidate) candidate.isByEnter = false;
    const focused = isOn() ? focusedBox() : undefined;
    if (!focused) return;
    box = focused;
    if (!drafts.has(box)) drafts.set(box, new Draft(() => textOf(focused)));
    drafts.get(box)?.expect(text);
  }

  /** @param {boolean} isByEnter */
  function suspect(isByEnter) {
    const text = isOn() && box?.isConnected && drafts.get(box)?.ownText();
    if (!text || !box) return;
    const message = { text, address: location.href, at: Date.now() };
    const [whole, shown] = [textOf(box), timesShown(text)];
    candidate = { message, box, whole, isByEnter, heldUntil: message.at, shown };
    clearTimeout(timer);
    timer = setTimeout(look);
  }

  function look() {
    clearTimeout(timer);
    if (!candidate) return;
    if (wasSent(candidate)) return confirm(candidate);
    const now = Date.now();
    if (isHeld(candidate)) candidate.heldUntil = now;
    const isLate =
      now - candidate.heldUntil > SHOWING_MS || now - candidate.message.at > EMPTYING_MS;
    if (isLate) candidate = undefined;
    else timer = setTimeout(look, LOOKS_EVERY_MS);
  }

  /** @param {Candidate} sent */
  function confirm({ box, message }) {
    candidate = undefined;
    drafts.get(box)?.forgetEarlier();
    onSent(message);
  }

  onReal("keydown", (event) => {
    const isEnter = event.key === "Enter" && !isForInputMethod(event);
    // Some editors write a key's letter themselves, and then there is no `beforeinput`.
    const letter = [...event.key].length === 1 && !isCommand(event) ? event.key : "";
    expect(letter, event.key === "Backspace" || event.key === "Delete");
    if (isEnter && focusedBox()) suspect(!event.shiftKey && !isCommand(event));
  });
  onReal("beforeinput", ({ data, dataTransfer }) =>
    expect(data ?? dataTransfer?.getData("text/plain") ?? ""),
  );
  onReal("paste", ({ clipboardData }) => expect(clipboardData?.getData("text/plain") ?? ""));
  onReal("cut", () => expect("", true));
  // Some buttons send on being pressed, and the keyboard's Enter on a button is only a click.
  for (const type of /** @type {const} */ (["pointerdown", "click"])) {
    onReal(type, (event) => {
      look();
      if (candidate) candidate.isByEnter = false;
      const isElsewhere = (/** @type {EventTarget} */ each) =>
        each === box || (each instanceof HTMLAnchorElement && each.href);
      if (!event.composedPath().some(isElsewhere)) suspect(false);
    });
  }
  onReal("pagehide", () => {
    look();
    if (candidate?.isByEnter) confirm(candidate);
  });
}

/** @param {Candidate} candidate */
function wasSent(candidate) {
  const { box, whole, message, shown } = candidate;
  const now = box.isConnected ? textOf(box) : "";
  if (candidate.isByEnter && box.isConnected && !now.trim()) return true;
  if (now !== whole) candidate.isByEnter = false;
  return !isHeld(candidate) && timesShown(message.text) > shown;
}

/** @param {Candidate} candidate */
const isHeld = ({ box, whole }) =>
  box.isConnected && lettersOf(textOf(box)).includes(lettersOf(whole));

/** How often the page shows the start of a message, outside any editor. @param {string} text */
function timesShown(text) {
  const spelt = (/** @type {string[]} */ words) => ` ${words.join("  ").toLowerCase()} `;
  // A site may draw the message as Markdown, which takes away a list's numbers and a link's address.
  const start = text.replace(/^\d+[.)]\s+/, "").split(/\n|\]\(/);
  const sought = spelt(
    (start.map(wordsOf).find((words) => words.length) ?? []).slice(0, WORDS_SOUGHT),
  );
  return spelt(wordsOf(textIn(document.documentElement))).split(sought).length - 1;
}

/** @param {Node} node @returns {string} */
function textIn(node) {
  if (node instanceof Text) return node.data;
  const isEditor = node instanceof HTMLElement && node.isContentEditable;
  if (isEditor || /^(TEXTAREA|SCRIPT|STYLE|HEAD)$/.test(node.nodeName)) return "";
  return [...node.childNodes, ...(shadowOf(node)?.childNodes ?? [])].map(textIn).join(" ");
}
