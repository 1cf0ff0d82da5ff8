// The list of entries, under a summary of what it holds.

import { badge, STATES, stateOf } from "./badges.js";
import { h, styled } from "./dom.js";
import { tally } from "./filters.js";
import { clockNote, noEntries, viewHeading } from "./heading.js";
import { entryList } from "./list.js";
import { store } from "./store.js";
import { entryCount, figure } from "./words.js";

/** @param {Entry[]} entries */
function composition(entries) {
  const counts = tally(entries, (entry) => [stateOf(entry)]);
  const bands = STATES.filter((state) => counts.has(state)).map((state) => {
    const count = counts.get(state) ?? 0;
    const band = h("div", { "data-tone": state }, h("b", {}, figure(count)), badge(state));
    return styled(band, { "flex-grow": String(count) });
  });
  return h("div", { class: "composition" }, bands);
}

/**
 * @param {Entry[]} entries
 * @returns {View}
 */
export function entriesView(entries) {
  const total = store.entries.length;
  const share = entries.length === total ? "" : `${figure(entries.length)} of `;
  const subtitle = [`Status and flags as of ${store.today}.`, clockNote()];
  return {
    title: share + entryCount(total),
    heading: viewHeading(share + entryCount(total), subtitle),
    content:
      entries.length > 0 ? [composition(entries), entryList(entries, "entries")] : noEntries(),
  };
}
