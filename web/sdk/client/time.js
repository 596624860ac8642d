/** @import * as Wamp from "../sdk.js" */

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const WEEK = 7 * DAY;

/** @type {(unit: number) => (count: number) => number} */
const ago = (unit) => (count) => Date.now() - count * unit;

/** @type {(unit: number) => (count: number) => Wamp.TimeRange} */
const last = (unit) => (count) => ({ start: ago(unit)(count) });

/**
 * By the calendar, since a day that changes the clocks is not 24 hours long.
 * @param {number} daysFromToday
 */
function midnight(daysFromToday) {
  const now = new Date();
  return new Date(now.getFullYear(), now.getMonth(), now.getDate() + daysFromToday).getTime();
}

/** @type {typeof Wamp.TimeUtils} */
export const TimeUtils = {
  minutesAgo: ago(MINUTE),
  hoursAgo: ago(HOUR),
  daysAgo: ago(DAY),
  weeksAgo: ago(WEEK),
  lastMinutes: last(MINUTE),
  lastHours: last(HOUR),
  lastDays: last(DAY),
  lastWeeks: last(WEEK),
  since: (start) => ({ start }),
  between: (start, end) => ({ start, end }),
  startOfYesterday: () => midnight(-1),
  startOfToday: () => midnight(0),
  endOfToday: () => midnight(1) - 1,
};

/** @type {typeof Wamp.CommonTimeRanges} */
export const CommonTimeRanges = {
  get LAST_HOUR() {
    return last(HOUR)(1);
  },
  get LAST_DAY() {
    return last(DAY)(1);
  },
  get LAST_WEEK() {
    return last(WEEK)(1);
  },
  get LAST_MONTH() {
    return last(DAY)(30);
  },
  get TODAY() {
    return { start: midnight(0), end: midnight(1) - 1 };
  },
  get YESTERDAY() {
    return { start: midnight(-1), end: midnight(0) - 1 };
  },
};
