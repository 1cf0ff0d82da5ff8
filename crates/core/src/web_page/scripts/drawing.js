// Chooses what to draw. Most of a crowded layer is folded into one box, to keep the picture readable.

import { connect } from "./arrows.js";
import { doubtFrom } from "./doubt.js";
import { dependentsOf, linkedTo, premisesOf } from "./store.js";

const LAYER_BOXES = 7;
const CONE_LAYERS = 6;
const MAP_BOXES = 70;

/** @type {EdgeKind[]} */
const OTHER_KINDS = ["superseded_by", "contradicts", "relation", "about"];

/** @param {Edge} edge */
function isEntityEdge({ kind }) {
  return kind === "about" || kind === "relation";
}

/**
 * @param {Entry} a
 * @param {Entry} b
 */
function flaggedThenConnected(a, b) {
  return Number(!!b.needs_review) - Number(!!a.needs_review) || b.edges.length - a.edges.length;
}

/**
 * Adds up to `depth` layers of boxes, each a step further from the focus.
 * @param {Map<Entry, Box>} boxOf
 * @param {Entry} focus
 * @param {(entry: Entry) => Entry[]} step
 * @param {number} depth
 */
function spread(boxOf, focus, step, depth) {
  const seen = new Set([focus]);
  let layer = [focus];
  for (let steps = 0; steps < depth; steps++) {
    const reached = layer.flatMap(step).filter((entry) => !seen.has(entry) && seen.add(entry));
    const fresh = reached.filter((entry) => !boxOf.has(entry)).sort(flaggedThenConnected);
    const fold = { folded: fresh.length > LAYER_BOXES ? fresh.splice(LAYER_BOXES - 1) : [] };
    for (const entry of fresh) boxOf.set(entry, entry);
    for (const entry of fold.folded) boxOf.set(entry, fold);
    layer = reached.filter((entry) => boxOf.get(entry) === entry);
  }
}

/**
 * What `focus` rests on, what rests on it, and what it is linked to in any other way.
 * @param {Entry} focus
 * @param {number} depth
 * @returns {Drawing}
 */
export function neighbourhood(focus, depth) {
  const boxOf = new Map([[focus, focus]]);
  spread(boxOf, focus, premisesOf, depth);
  spread(boxOf, focus, dependentsOf, depth);
  for (const kind of OTHER_KINDS) spread(boxOf, focus, (entry) => linkedTo(entry, kind), 1);
  /** @param {Edge} edge Relations between two neighbours are left out, as they only add clutter. */
  const wanted = (edge) => !isEntityEdge(edge) || edge.from === focus || edge.to === focus;
  return { ...connect(boxOf, (entry) => entry.edges.filter(wanted)), focus };
}

/**
 * @param {Entry} focus
 * @param {boolean} isAlive
 * @returns {Drawing}
 */
export function coneOfDoubt(focus, isAlive) {
  const boxOf = new Map([[focus, focus]]);
  const step = doubtFrom(focus);
  spread(boxOf, focus, step, CONE_LAYERS);
  const drawing = connect(boxOf, (entry) =>
    step(entry).map((from) => ({ from, to: entry, kind: "depends_on", flagged: true })),
  );
  return { ...drawing, focus, supposed: isAlive };
}

/**
 * All of `entries`, or the most connected where they are too many.
 * @param {Entry[]} entries
 * @param {boolean} ofEntities Draws `about` and relations in place of the other kinds of edge.
 */
export function overview(entries, ofEntities) {
  /** @param {Entry} entry */
  const edgesOf = (entry) => entry.edges.filter((edge) => isEntityEdge(edge) === ofEntities);
  const degrees = entries.map((entry) => ({ entry, degree: edgesOf(entry).length }));
  const shown = degrees.sort((a, b) => b.degree - a.degree).slice(0, MAP_BOXES);
  return connect(new Map(shown.map(({ entry }) => [entry, entry])), edgesOf);
}
