// Walks along what Strata found. The browser tests hold both walks to `impact` and `why`.

import { byId, store } from "./store.js";

/**
 * The entries reached from `start`, by the number of steps to each.
 * @param {Entry} start
 * @param {(entry: Entry) => Entry[]} step
 */
export function layersFrom(start, step) {
  const seen = new Set([start]);
  /** @type {Entry[][]} */
  const layers = [];
  for (;;) {
    const reached = (layers.at(-1) ?? [start]).flatMap(step);
    const layer = reached.filter((entry) => !seen.has(entry) && seen.add(entry));
    if (layer.length === 0) return layers;
    layers.push(layer);
  }
}

/**
 * The step that doubt takes once `dead` has died.
 * @param {Entry} dead
 * @returns {(entry: Entry) => Entry[]}
 */
export function doubtFrom(dead) {
  return (entry) =>
    ((entry === dead ? entry.strikes : entry.passes) ?? []).map((at) => store.entries[at]);
}

/**
 * Each root cause of a flag, with a function for the entries that carry it down to `flagged`.
 * @param {Entry} flagged
 */
export function rootCauses(flagged) {
  /** @type {Map<Entry, Entry | undefined>} */
  const below = new Map([[flagged, undefined]]);
  /** @param {Entry | undefined} entry */
  const pathFrom = (entry) => {
    const path = [];
    for (; entry; entry = below.get(entry)) path.push(entry);
    return path;
  };
  /** @type {Map<string, {cause: Cause, path: () => Entry[]}>} */
  const roots = new Map();
  for (const entry of below.keys()) {
    for (const cause of entry.because ?? []) {
      const premise = byId.get(cause.premise);
      const key = `${cause.cause} ${cause.premise ?? entry.id}`;
      if (cause.cause === "upstream" && premise) {
        if (!below.has(premise)) below.set(premise, entry);
      } else if ((cause.travels || entry === flagged) && !roots.has(key)) {
        roots.set(key, { cause, path: () => pathFrom(entry) });
      }
    }
  }
  // In a cycle of stamps, each entry's only cause is the next.
  const heading = "Stamped for review, and not judged since";
  const stamp = { cause: "stamped", premise: null, travels: true, heading };
  return roots.size > 0 ? [...roots.values()] : [{ cause: stamp, path: () => [flagged] }];
}
