const SETTLE_MS = 80;

/** Turns the engine's stream of changes into few refreshes: one per burst, one per scribe turn. */
export class Refresher {
  #refresh;
  #held = false;
  #due = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /** @param {() => void} refresh */
  constructor(refresh) {
    this.#refresh = refresh;
  }

  /** For what the person did: shown at once, even in the middle of a turn. */
  now() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#due = false;
    this.#refresh();
  }

  soon() {
    this.#due = true;
    if (!this.#held) this.#timer ??= setTimeout(() => this.now(), SETTLE_MS);
  }

  /** @param {boolean} held */
  hold(held) {
    this.#held = held;
    if (!held && this.#due) this.soon();
  }
}
