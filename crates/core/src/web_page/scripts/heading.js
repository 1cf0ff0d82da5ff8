// The heading of a view that lists entries, and the message for one that has none to list.

import { CLOCK_NAMES, isDay, readClocks } from "./clocks.js";
import { h } from "./dom.js";
import { activeFilters, resetButton } from "./filters.js";
import { nothing } from "./list.js";
import { route } from "./route.js";
import { store } from "./store.js";
import { figure } from "./words.js";

/**
 * @param {string} title
 * @param {Child} subtitle
 */
export function viewHeading(title, subtitle) {
  const words = h("div", {}, h("h1", {}, title), h("p", {}, subtitle));
  const filters = activeFilters();
  return [
    h("div", { class: "heading" }, words, resetButton()),
    filters.length > 0 && h("div", { class: "active-filters" }, filters),
  ];
}

/** @param {number} hidden How many of the things that the title counts are filtered out. */
export function hiddenNote(hidden) {
  return hidden > 0 && h("strong", {}, ` The filters hide ${figure(hidden)}.`);
}

/** Says which days the clocks show, where they have been moved. */
export function clockNote() {
  const { asOf, knownAt, moved } = readClocks();
  return moved && ` Only what held on ${asOf}, as known on ${knownAt}.`;
}

/** Says so where the address sets a clock to a day that does not exist. */
export function ignoredDays() {
  return CLOCK_NAMES.map((name) => {
    const day = route.params.get(name);
    if (!day || isDay(day)) return null;
    const words = `There is no day “${day}”, so that part of the link is ignored.`;
    return h("p", { class: "card ignored" }, words);
  });
}

export function noEntries() {
  if (store.entries.length > 0) return nothing("No entry matches", "Try fewer words or filters.");
  const command = h("code", {}, "strata add");
  return nothing("This store is empty", ["File the first entry with ", command, "."]);
}
