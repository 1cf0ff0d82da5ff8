// The timeline's scale of days, which the two clocks' sliders share.

import { dayAt, dayNumber, readClocks } from "./clocks.js";
import { field, slot, styled } from "./dom.js";
import { adjust } from "./route.js";
import { store } from "./store.js";

const CLOCKS = /** @type {const} */ ([
  ["as-of", "asOf"],
  ["known-at", "knownAt"],
]);
const MOST_TICKS = 7;
/** An end that is further off, such as 9999-12-31 for "never", would squeeze all else flat. */
const FARTHEST_END_DAYS = 3653;

/** The axis takes in today and the dates in the store, with a margin. */
function measureAxis() {
  let [earliest, latest] = [store.today, store.today];
  /** @type {Set<Day>} */
  const ends = new Set();
  for (const { beliefs } of store.entries) {
    for (const [knownFrom, period] of beliefs) {
      for (const day of [knownFrom, period?.from]) {
        if (day && day < earliest) earliest = day;
        if (day && day > latest) latest = day;
      }
      if (period?.to) ends.add(period.to);
    }
  }
  const horizon = dayNumber(latest) + FARTHEST_END_DAYS;
  for (const day of ends) {
    if (day < earliest) earliest = day;
    if (day > latest && dayNumber(day) <= horizon) latest = day;
  }
  const [start, end] = [dayNumber(earliest), dayNumber(latest)];
  const margin = Math.max(Math.round((end - start) / 25), 7);
  const last = Math.min(end + margin, dayNumber("9999-12-31"));
  return { first: Math.max(start - margin, dayNumber("0000-01-01")), last };
}

export const axis = measureAxis();

/** @param {Day} day How far along the axis it is, from 0 to 1. */
export function along(day) {
  return Math.min(Math.max((dayNumber(day) - axis.first) / (axis.last - axis.first), 0), 1);
}

/** The starts of months or of years, at an even step that leaves room for their labels. */
export function axisTicks() {
  const [first, last] = [axis.first, axis.last].map((number) => {
    const [year, month] = dayAt(number).split("-").map(Number);
    return year * 12 + month - 1;
  });
  const steps = [1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 6000];
  const step = steps.find((months) => (last - first) / months <= MOST_TICKS) ?? 24_000;
  const ticks = [];
  for (let month = (Math.floor(first / step) + 1) * step; month <= last; month += step) {
    const year = String(Math.floor(month / 12)).padStart(4, "0");
    const day = `${year}-${String((month % 12) + 1).padStart(2, "0")}-01`;
    ticks.push({ day, label: step < 12 ? day.slice(0, 7) : year });
  }
  return ticks;
}

export function wireClocks() {
  // The clocks are pinned over the rows, so the styles need their height to keep a focused row clear.
  const notePinnedHeight = () =>
    styled(slot("main"), { "--clocks": `${slot("clocks").offsetHeight}px` });
  new ResizeObserver(notePinnedHeight).observe(slot("clocks"));
  for (const [name] of CLOCKS) {
    const [input, slider] = [field(name), field(`${name}-slider`)];
    Object.assign(slider, { min: axis.first, max: axis.last });
    slider.oninput = () => adjust({ [name]: dayAt(slider.valueAsNumber) });
    input.oninput = () => adjust({ [name]: input.value });
    input.onblur = showClocks;
  }
}

export function showClocks() {
  const clocks = readClocks();
  for (const [name, key] of CLOCKS) {
    const [input, slider] = [field(name), field(`${name}-slider`)];
    // Setting a date that is being typed would throw away its half-typed part.
    if (document.activeElement !== input) input.value = clocks[key];
    slider.valueAsNumber = dayNumber(clocks[key]);
    slider.setAttribute("aria-valuetext", clocks[key]);
  }
}
