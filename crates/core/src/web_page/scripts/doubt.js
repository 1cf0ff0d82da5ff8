// Shows the impact of a death by walking along the steps that Strata wrote into the page. The
// browser tests check that the result is that of `strata impact`.

import { store } from "./store.js";

/**
 * The entries reached from `start`, grouped by the number of steps to each.
 * @param {Entry} start
 * @param {(entry: Entry) => Entry[]} step
 */
export function layersFrom(start, step) {
  const seen = new Set([start]);
  /** @type {Entry[][]} */
  const layers = [];
  for (;;) {
    const layer = [];
    for (const entry of (layers.at(-1) ?? [start]).flatMap(step)) {
      if (!seen.has(entry)) layer.push(entry);
      seen.add(entry);
    }
    if (layer.length === 0) return layers;
    layers.push(layer);
  }
}

/**
 * Gives a function from an entry to those that it would put in doubt if `dead` died.
 * @param {Entry} dead
 * @returns {(entry: Entry) => Entry[]}
 */
export function doubtFrom(dead) {
  return (entry) => {
    const positions = entry === dead ? entry.strikes : entry.passes;
    return (positions ?? []).map((at) => store.entries[at]);
  };
}
