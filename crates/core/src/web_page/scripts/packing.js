// Lays out each connected part of a drawing alone, and sets the parts side by side in rows.

import { layOut } from "./layout.js";
import { isTangle, thinned } from "./thinning.js";

/**
 * @param {Box[]} boxes
 * @param {Arrow[]} arrows
 */
function connectedParts(boxes, arrows) {
  const graph = new dagre.graphlib.Graph();
  for (const at of boxes.keys()) graph.setNode(String(at));
  for (const { tail, head } of arrows) {
    graph.setEdge(String(boxes.indexOf(tail)), String(boxes.indexOf(head)));
  }
  const parts = dagre.graphlib.alg.components(graph).sort((a, b) => b.length - a.length);
  return parts.map((places) => boxes.filter((_, at) => places.includes(String(at))));
}

/**
 * @param {Box[]} boxes
 * @param {Arrow[]} arrows
 * @param {{width: number, height: number}} size Of one box.
 * @param {boolean} downward
 */
export function pack(boxes, arrows, size, downward) {
  const extent = { x: downward ? 0 : 6 * size.width, y: 0 };
  const cursor = { x: 0, y: 0 };
  let widest = 0;
  const parts = connectedParts(boxes, arrows).map((members) => {
    const all = arrows.filter((arrow) => members.includes(arrow.tail));
    const within = isTangle(members, all) ? thinned(members, all) : all;
    const layout = layOut(members, within, size, downward);
    if (cursor.x + layout.extent.x > Math.max(widest, extent.x)) {
      Object.assign(cursor, { x: 0, y: extent.y });
    }
    const origin = { ...cursor };
    cursor.x += layout.extent.x;
    widest = Math.max(widest, cursor.x);
    extent.y = Math.max(extent.y, cursor.y + layout.extent.y);
    return { boxes: members, arrows: within, origin, ...layout };
  });
  return { parts, extent: { x: widest, y: extent.y } };
}
