// Thins a tangle. With every edge drawn, near neighbours are pushed many layers apart.

import { joins } from "./layout.js";

/** A part is a tangle when it has more boxes than this, and several more arrows than boxes. */
const ALWAYS_CLEAR = 6;
const SPARE_ARROWS = 3;

/**
 * @param {Box[]} boxes A connected part of a drawing.
 * @param {Arrow[]} arrows
 */
export function isTangle(boxes, arrows) {
  return boxes.length > ALWAYS_CLEAR && arrows.length > boxes.length + SPARE_ARROWS;
}

/**
 * Keeps the arrows that lead from one layer to the next, where a box's layer is its distance from
 * the first box. Every box stays connected.
 * @param {Box[]} boxes A connected part of a drawing.
 * @param {Arrow[]} arrows
 */
export function thinned(boxes, arrows) {
  const layers = new Map([[boxes[0], 0]]);
  /** @type {Set<Arrow>} */
  const kept = new Set();
  const flaggedFirst = arrows.toSorted((a, b) => Number(!!b.flagged) - Number(!!a.flagged));

  /** @param {(layer: number, step: number) => boolean} allowed */
  const reach = (allowed) => {
    for (const [box, layer] of layers) {
      for (const arrow of flaggedFirst.filter((each) => joins(each, box))) {
        const [other, step] = arrow.tail === box ? [arrow.head, 1] : [arrow.tail, -1];
        if (layers.has(other) || !allowed(layer, step)) continue;
        layers.set(other, layer + step);
        kept.add(arrow);
      }
    }
  };
  // Outward first, so that what rests on the first box lies after it.
  reach((layer, step) => layer * step >= 0);
  reach(() => true);

  for (const arrow of flaggedFirst) {
    const span = Number(layers.get(arrow.head)) - Number(layers.get(arrow.tail));
    if (span === 1 && kept.size < 2 * boxes.length) kept.add(arrow);
  }
  return arrows.filter((arrow) => kept.has(arrow));
}
