const SETTLE_MS = 80;

/**
 * Turns the engine's stream of changes into few refreshes: one for a burst, one for a scribe's turn,
 * and none while the panel is closed.
 */
export class Refresher {
  #refresh;
  #delay;
  /** @type {Set<string>} */
  #holds = new Set();
  #due = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /** @param {() => void} refresh */
  constructor(refresh, delay = SETTLE_MS) {
    this.#delay = delay;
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
    if (!this.#holds.size) this.#timer ??= setTimeout(() => this.now(), this.#delay);
  }

  /** @param {"turn" | "closed" | "busy"} reason @param {boolean} held */
  hold(reason, held) {
    if (held) this.#holds.add(reason);
    else this.#holds.delete(reason);
    if (this.#due) this.soon();
  }
}
