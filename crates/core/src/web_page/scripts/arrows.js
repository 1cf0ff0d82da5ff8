// Turns the edges among some entries into the arrows that are drawn between their boxes.

import { firstDayOf } from "./clocks.js";

/** @type {Partial<Record<EdgeKind, string>>} */
const EDGE_WORDS = { superseded_by: "superseded by", contradicts: "contradicts", about: "about" };

/**
 * A relation has no side of its own. It follows a dependency where there is one, and else time,
 * so that an incident's causes lie before it and its defences after.
 * @param {Edge} edge
 */
function runsBackward({ from, to, kind }) {
  if (kind !== "relation") return false;
  const { edges } = from.edges.length < to.edges.length ? from : to;
  const dependency = edges.find(
    (edge) =>
      edge.kind === "depends_on" && [from, to].every((end) => end === edge.from || end === edge.to),
  );
  return dependency ? dependency.from === from : firstDayOf(to) < firstDayOf(from);
}

/**
 * All edges of one kind between two boxes are one arrow.
 * @param {Map<Entry, Box>} boxOf
 * @param {(entry: Entry) => Edge[]} edgesOf
 * @returns {Drawing}
 */
export function connect(boxOf, edgesOf) {
  const boxes = [...new Set(boxOf.values())];
  const places = new Map(boxes.map((box, at) => [box, at]));
  /** @type {Map<string, Arrow>} */
  const arrows = new Map();
  for (const edge of new Set([...boxOf.keys()].flatMap(edgesOf))) {
    const [from, to] = [boxOf.get(edge.from), boxOf.get(edge.to)];
    if (!from || !to || ("folded" in from && "folded" in to)) continue;
    const { kind, flagged, label = EDGE_WORDS[kind] } = edge;
    const backward = runsBackward(edge);
    const [tail, head] = kind === "depends_on" || backward ? [to, from] : [from, to];
    // A relation that runs along a dependency becomes that arrow's label.
    const lane = kind === "relation" && !backward ? "depends_on" : kind;
    const key = `${places.get(tail)} ${places.get(head)} ${lane}`;
    const arrow = arrows.get(key) ?? { tail, head, kind, label, backward };
    if (kind === "depends_on") arrow.kind = kind;
    if (label && arrow.label !== label) arrow.label = arrow.label ? "several" : label;
    arrow.flagged ||= flagged;
    arrows.set(key, arrow);
  }
  return { boxes, arrows: [...arrows.values()] };
}
