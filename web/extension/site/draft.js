// Tells the person's words in a box from those that a script put there.
//
// An event cannot tell: editors cancel the person's and then write the text themselves, and
// `execCommand` gives a script a trusted `input`. So each change of the text is compared with what
// the last real key, paste or composition entered. Only letters are followed. Spaces and
// punctuation go with the words around them, since editors rewrite those as a matter of course.

const GAP = String.raw`\s\p{P}\x60~^+=<>|$\u200b\0`;
const GAPS = new RegExp(`[${GAP}]+`, "gu");
const WORDS = new RegExp(`[^${GAP}]+`, "gu");
const AROUND_OTHERS = new RegExp(`(?<![${GAP}])[${GAP}]*\\0[${GAP}]*`, "gu");

/** A letter is the person's, a script's, or the person's in a text that a script has reworded. */
const [OWN, OTHERS, SPOILT] = "osx";
/** How long an editor may take to show what was entered. */
const ENTERING_MS = 500;
const UNDO_STEPS = 500;

/** @param {string} text */
export const lettersOf = (text) => text.replace(GAPS, "");

/** @param {string} text */
export const wordsOf = (text) => text.match(WORDS) ?? [];

export class Draft {
  #read;
  #letters = "";
  /** One mark for each of the letters. */
  #marks = "";
  /** The marks of earlier texts, which Undo may bring back. @type {Map<string, string>} */
  #earlier = new Map();
  /** The letters that the person has just entered; none for a deletion. @type {string | undefined} */
  #entered;
  /** Every character that they have entered. @type {Set<string>} */
  #used = new Set();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /** @param {() => string} read gives the box's text */
  constructor(read) {
    this.#read = read;
  }

  /** Call it for a real event, before the editor acts on it. @param {string} text */
  expect(text) {
    this.#update();
    this.#entered = lettersOf(text);
    for (const character of text) this.#used.add(character);
    setTimeout(() => this.#update());
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#update();
      this.#entered = undefined;
    }, ENTERING_MS);
  }

  /** So that a message which the site brings back is not taken for a new one. */
  forgetEarlier() {
    this.#update();
    this.#earlier.clear();
    this.#used.clear();
  }

  /** The text without a script's part. It is empty if a script has changed the person's part. */
  ownText() {
    this.#update();
    if (this.#marks.includes(SPOILT)) return "";
    let at = 0;
    return this.#read()
      .replace(/[\u200b\ufeff\0]/g, "")
      .replace(WORDS, (word) => word.replace(/./gs, (c) => (this.#marks[at++] === OWN ? c : "\0")))
      .replace(AROUND_OTHERS, (cut, start) => joint(start ? cut : `\0${cut}`, this.#used))
      .replaceAll("\u00a0", " ")
      .trim();
  }

  #update() {
    const letters = lettersOf(this.#read());
    if (letters === this.#letters) return;
    const change = { before: this.#letters, marks: this.#marks, after: letters };
    this.#earlier.set(this.#letters, this.#marks);
    if (this.#earlier.size > UNDO_STEPS) this.#earlier.delete([...this.#earlier.keys()][0]);
    this.#marks =
      marksIfEntered(change, this.#entered) ??
      this.#earlier.get(letters) ??
      marksIfNot(change, this.#entered);
    this.#letters = letters;
    this.#entered = undefined;
  }
}

/** @typedef {{before: string, marks: string, after: string}} Change */

/** How many letters are the same at the start, and how many at the end. @param {Change} change */
function sharedEnds({ before, after }) {
  const most = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < most && before[head] === after[head]) head += 1;
  while (tail < most && before.at(-1 - tail) === after.at(-1 - tail)) tail += 1;
  return [head, tail];
}

/**
 * If the whole change is `entered` taking the place of one stretch, which may be empty.
 * @param {Change} change
 * @param {string | undefined} entered
 */
function marksIfEntered(change, entered) {
  if (!entered) return undefined;
  const { before, marks, after } = change;
  const [head, tail] = sharedEnds(change);
  const kept = after.length - entered.length;
  const start = after.indexOf(entered, kept - tail);
  if (start < 0 || start > head || kept > before.length) return undefined;
  const rest = marks.slice(before.length - (kept - start));
  return marks.slice(0, start) + OWN.repeat(entered.length) + rest;
}

/**
 * For a deletion, and for a change in which a script had a part.
 * @param {Change} change
 * @param {string | undefined} entered
 */
function marksIfNot(change, entered) {
  const { before, marks, after } = change;
  let [head, tail] = sharedEnds(change);
  const most = Math.min(before.length, after.length);
  if (tail === most && head < most) head = 0;
  tail = Math.min(tail, most - head);
  const added = after.slice(head, after.length - tail);
  const [first, last] = [marks.slice(0, head), marks.slice(before.length - tail)];
  if (entered?.includes(added)) return first + OWN.repeat(added.length) + last;
  if (marks.slice(head, before.length - tail).includes(OWN)) return SPOILT.repeat(after.length);
  const own = entered && added.startsWith(entered) ? OWN.repeat(entered.length) : "";
  return first + own.padEnd(added.length, OTHERS) + last;
}

/**
 * What stays where a script's words are cut out: the punctuation that touches the person's words.
 * @param {string} cut
 * @param {Set<string>} used Of that, only these characters.
 */
function joint(cut, used) {
  const [before, after] = [cut.slice(0, cut.indexOf("\0")), cut.slice(cut.lastIndexOf("\0") + 1)];
  const own = (signs = "") => [...signs].filter((sign) => used.has(sign)).join("");
  const opening = /\s/.test(after) ? after.split(/\s/).pop() : "";
  return own(before.split(/\s/)[0]) + (/\s/.test(before + after) ? " " : "") + own(opening);
}
