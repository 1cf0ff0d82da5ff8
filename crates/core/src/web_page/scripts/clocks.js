// The two clocks. Strata works out what was believed when; the page only compares days.

import { route } from "./route.js";
import { store } from "./store.js";

const DAY_MS = 86_400_000;

/** The world clock and the record clock, as the address names them. */
export const CLOCK_NAMES = ["as-of", "known-at"];

/** @param {Day} day */
export function dayNumber(day) {
  return Date.parse(day) / DAY_MS;
}

/** @param {number} number */
export function dayAt(number) {
  return new Date(number * DAY_MS).toISOString().slice(0, 10);
}

/** @param {string} text A browser reads 31 February as a day in March, so it is written back. */
export function isDay(text) {
  const number = dayNumber(text);
  return /^\d{4}-\d\d-\d\d$/.test(text) && !Number.isNaN(number) && dayAt(number) === text;
}

/** @param {string} name */
function dayParam(name) {
  const day = route.params.get(name) ?? "";
  return isDay(day) ? day : null;
}

/** Where the clocks stand, with the defaults of `--as-of` and `--known-at`. */
export function readClocks() {
  const [world, record] = CLOCK_NAMES.map(dayParam);
  const knownAt = record ?? store.today;
  return { asOf: world ?? knownAt, knownAt, moved: Boolean(world ?? record) };
}

/**
 * @param {Entry} entry
 * @param {Day} knownAt
 */
export function believed(entry, knownAt) {
  return entry.beliefs.findLast(([knownFrom]) => (knownFrom ?? "") <= knownAt)?.[1];
}

/**
 * @param {Entry} entry
 * @param {{asOf: Day, knownAt: Day}} clocks
 */
export function holds(entry, { asOf, knownAt }) {
  const period = believed(entry, knownAt);
  return !!period && (period.from ?? asOf) <= asOf && (period.to === null || asOf < period.to);
}

/** @param {Entry} entry When it began to hold; one that never did comes after all others. */
export function firstDayOf(entry) {
  return entry.beliefs.findLast(([, period]) => period)?.[1]?.from ?? "9999";
}
