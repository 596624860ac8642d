/** @typedef {import("../host.js").Progress} Progress */

const REPORT_EVERY_MS = 100;

/**
 * A function that reports where a set of files stands, and stays quiet about small steps.
 *
 * @param {Progress["phase"]} phase
 * @param {() => {loaded: number, total: number}} position
 * @param {(progress: Progress) => void} report
 */
export function progressReporter(phase, position, report) {
  let reportedAt = -Infinity;
  /** @type {Progress["state"]} */
  let current = "loading";
  /** @param {Progress["state"]} [state] Left out for a step. @param {string} [message] */
  return (state, message) => {
    const { loaded, total } = position();
    const isDue = loaded === total || performance.now() - reportedAt >= REPORT_EVERY_MS;
    if (!state && !(current === "loading" && isDue)) return;
    current = state ?? current;
    reportedAt = performance.now();
    report({ phase, state: current, loaded, total, message });
  };
}
