// What every view of many entries says above them, or in their place.

import { readClocks } from "./clocks.js";
import { h } from "./dom.js";
import { resetButton } from "./filters.js";
import { nothing } from "./list.js";
import { store } from "./store.js";

/**
 * @param {string} title
 * @param {Child} subtitle
 */
export function viewHeading(title, subtitle) {
  const words = h("div", {}, h("h1", {}, title), h("p", {}, subtitle));
  return h("div", { class: "heading" }, words, resetButton());
}

/** Says which days the clocks show, where they have been moved. */
export function clockNote() {
  const { asOf, knownAt, moved } = readClocks();
  return moved && ` Only what held on ${asOf}, as known on ${knownAt}.`;
}

export function noEntries() {
  if (store.entries.length > 0) return nothing("No entry matches", "Try fewer words or filters.");
  const command = h("code", {}, "strata add");
  return nothing("This store is empty", ["File the first entry with ", command, "."]);
}
