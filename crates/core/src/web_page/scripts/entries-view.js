// The list of entries, under a summary of what it holds.

import { badge, STATES, stateOf } from "./badges.js";
import { h, styled } from "./dom.js";
import { tally } from "./filters.js";
import { clockNote, noEntries, viewHeading } from "./heading.js";
import { entryList } from "./list.js";
import { adjust, route } from "./route.js";
import { store } from "./store.js";
import { entryCount, figure } from "./words.js";

/**
 * A click lists just the entries that it counts, and a second click lists the others again.
 * @param {string} state
 * @param {number} count
 */
function countButton(state, count) {
  const pressed = route.params.getAll("status").join() === state;
  const attributes = {
    type: "button",
    "aria-pressed": String(pressed),
    "data-key": `count:${state}`,
    onclick: () => adjust({ status: pressed ? null : state }),
  };
  return h("button", attributes, h("b", {}, figure(count)), badge(state));
}

/** @param {Entry[]} entries */
function composition(entries) {
  const counts = tally(entries, (entry) => [stateOf(entry)]);
  const [bands, buttons] = [h("div", { class: "bands" }), h("div", { class: "counts" })];
  for (const state of STATES) {
    const count = counts.get(state);
    if (!count) continue;
    bands.append(styled(h("div", { "data-tone": state }), { "flex-grow": String(count) }));
    buttons.append(countButton(state, count));
  }
  return h("div", {}, bands, buttons);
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
