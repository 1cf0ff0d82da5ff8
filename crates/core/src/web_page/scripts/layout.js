// Puts boxes in layers with dagre, and routes each arrow between them as a smooth curve.

export const MARGIN = 20;
const GAP = 20;
/** With more boxes than this, being compact matters more than straight arrows. */
const ROOMY = 10;

/** @typedef {Point & {reach: number}} Stop A level stretch of a curve, `reach` to either side. */

/**
 * @param {Arrow} arrow
 * @param {Box} box
 */
export function joins({ tail, head }, box) {
  return tail === box || head === box;
}

/**
 * Closes the gaps within each layer, keeping its order, and gives the new height.
 * @param {Point[]} centres
 * @param {number} pitch
 */
function closeRanks(centres, pitch) {
  const layers = [...new Set(centres.map(({ x }) => x))].map((x) =>
    centres.filter((centre) => centre.x === x).sort((a, b) => a.y - b.y),
  );
  const height = Math.max(...layers.map((layer) => layer.length)) * pitch - GAP + 2 * MARGIN;
  for (const layer of layers) {
    layer.forEach((centre, at) => {
      centre.y = height / 2 + (at - (layer.length - 1) / 2) * pitch;
    });
  }
  return height;
}

/**
 * Layers always run along x here; `downward` swaps the axes on the way in and out.
 * @param {Box[]} boxes
 * @param {Arrow[]} arrows
 * @param {{width: number, height: number}} box
 * @param {boolean} downward
 */
export function layOut(boxes, arrows, box, downward) {
  /** @param {Point} point */
  const turn = ({ x, y }) => (downward ? { x: y, y: x } : { x, y });
  const size = turn({ x: box.width, y: box.height });
  const names = new Map(boxes.map((each, at) => [each, `box${at}`]));
  /** @param {Box} each */
  const nameOf = (each) => names.get(each) ?? "";
  /** @param {Arrow} arrow */
  const labelSize = ({ label }) =>
    turn(label ? { x: Math.min(label.length, 18) * 6 + 10, y: 16 } : { x: 0, y: 0 });

  const graph = new dagre.graphlib.Graph({ multigraph: true });
  // A wide fan of arrows needs more room to open.
  const fan = Math.max(...boxes.map((each) => arrows.filter((a) => joins(a, each)).length));
  const ranksep = 42 + 5 * Math.min(fan, 6);
  const margins = { marginx: MARGIN, marginy: MARGIN };
  graph.setGraph({ rankdir: "LR", nodesep: GAP, edgesep: 10, ranksep, ...margins });
  for (const name of names.values()) graph.setNode(name, { width: size.x, height: size.y });
  // dagre stacks the first edge lowest.
  for (const [at, arrow] of [...arrows.entries()].reverse()) {
    const { x: width, y: height } = labelSize(arrow);
    const options = { width, height, labelpos: "c", weight: arrow.kind === "depends_on" ? 3 : 1 };
    if (arrow.tail === arrow.head) continue;
    graph.setEdge(nameOf(arrow.tail), nameOf(arrow.head), options, `arrow${at}`);
  }
  dagre.layout(graph);

  /** @type {(each: Box) => Point} */
  const centreOf = (each) => graph.node(nameOf(each));
  let { width = 0, height = 0 } = graph.graph();
  if (boxes.length > ROOMY && graph.edges().every((edge) => graph.edge(edge).points.length <= 3)) {
    height = closeRanks(boxes.map(centreOf), size.y + GAP);
  }

  /** @param {Point[]} points */
  const listed = (...points) => points.map(turn).map(({ x, y }) => `${x},${y}`);

  /** @param {Point} centre */
  const loop = ({ x, y }) => {
    const top = y - size.y / 2;
    const [from, to] = [x + 16, x - 16].map((end) => ({ x: end, y: top }));
    const bends = listed({ ...from, y: top - 22 }, { ...to, y: top - 22 }, to);
    return { path: `M${listed(from)} C${bends}`, label: turn({ x, y: top - 18 }) };
  };

  /**
   * @param {Arrow} arrow
   * @param {number} at
   */
  const curve = (arrow, at) => {
    const [tail, head] = [centreOf(arrow.tail), centreOf(arrow.head)];
    if (arrow.tail === arrow.head) return loop(tail);
    /** @type {Point & {points: Point[]}} */
    const edge = graph.edge(nameOf(arrow.tail), nameOf(arrow.head), `arrow${at}`);
    const way = Math.sign(head.x - tail.x);
    const twins = arrows.filter((other) => joins(other, arrow.tail) && joins(other, arrow.head));
    const spacing = Math.min(22, (size.y - 16) / twins.length);
    const port = (twins.indexOf(arrow) - (twins.length - 1) / 2) * spacing;
    const isShort = edge.points.length <= 3;
    // dagre's inner points lie by turns between two layers and within one.
    /** @type {Stop[]} */
    const stops = edge.points.slice(1, -1).flatMap((point, step) => {
      if (step % 2 === 1) return { ...point, reach: size.x / 2 };
      const isLabel = arrow.label && !isShort && Math.abs(point.x - edge.x) < 1;
      return isLabel ? { ...point, reach: labelSize(arrow).x / 2 } : [];
    });
    stops.push({ x: head.x - way * (size.x / 2 + 2), y: head.y + port, reach: 6 });
    let from = { x: tail.x + (way * size.x) / 2, y: tail.y + port };
    let path = `M${listed(from)}`;
    for (const stop of stops) {
      const to = { x: stop.x - way * stop.reach, y: stop.y };
      const x = (from.x + to.x) / 2;
      path += ` C${listed({ x, y: from.y }, { x, y: to.y }, to)}`;
      from = stop === stops.at(-1) ? stop : { x: stop.x + way * stop.reach, y: stop.y };
      path += ` L${listed(from)}`;
    }
    const halfway = { x: (tail.x + head.x) / 2, y: (tail.y + head.y) / 2 + port };
    return { path, label: turn(isShort ? halfway : edge) };
  };

  return {
    extent: turn({ x: width, y: height }),
    centres: boxes.map((each) => turn(centreOf(each))),
    curves: arrows.map(curve),
  };
}
