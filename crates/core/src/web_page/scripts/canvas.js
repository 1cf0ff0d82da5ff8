// Shows a drawing. The arrows are one SVG, and each entry is an ordinary link placed over it.

import { badge, flagsOf, mark, stateOf } from "./badges.js";
import { h, narrow, slot, styled, svg, wide } from "./dom.js";
import { foldBox } from "./fold.js";
import { joins, MARGIN } from "./layout.js";
import { rowLink } from "./list.js";
import { pack } from "./packing.js";
import { thinned } from "./thinning.js";
import { fitTitles, TITLE_LINE_HEIGHT } from "./titles.js";
import { LEGIBLE, viewport } from "./viewport.js";
import { figure } from "./words.js";

/** The height of a box without its title. */
const BOX_FRAME_HEIGHT = 40;
const CARD_BORDERS = 2;
const WIDE_BOX = { width: 212, fewestLines: 2, mostLines: 4 };
const NARROW_BOX = { width: 172, fewestLines: 3, mostLines: 5 };

const LEGEND = {
  depends_on: "supports",
  doubt: "puts in doubt",
  superseded_by: "superseded by",
  contradicts: "contradicts",
  relation: "relation",
};

/** @param {Arrow} arrow */
function lineStyle({ kind, flagged }) {
  if (flagged) return "doubt";
  return kind === "about" ? "relation" : kind;
}

/**
 * @param {Entry} entry
 * @param {Drawing} drawing
 * @param {Map<Entry, string>} titles
 */
function entryBox(entry, { focus, supposed }, titles) {
  const doubted = supposed && entry !== focus;
  // The flag for review has a badge of its own, on the edge of the box.
  const marks = flagsOf(entry)
    .filter((flag) => flag !== "review")
    .map(mark);
  const box = rowLink(
    entry,
    "box",
    h("span", { class: "meta" }, badge(stateOf(entry)), marks, h("span", {}, entry.type)),
    h("span", { class: "title" }, titles.get(entry)),
    entry.needs_review ? badge("review") : doubted && badge("review", "at risk"),
  );
  box.title = `${entry.title}\n${entry.id}`;
  box.classList.toggle("flagged", Boolean(entry.needs_review || doubted));
  return box;
}

/** @param {Arrow[]} arrows */
function legend(arrows) {
  const used = new Set(/** @type {string[]} */ (arrows.map(lineStyle)));
  return Object.entries(LEGEND).map(([style, words]) => {
    const sample = svg("path", { class: `line ${style}`, d: "M1 6H27" });
    const picture = svg("svg", { width: 30, height: 12, "aria-hidden": true }, sample);
    return used.has(style) && h("span", {}, picture, words);
  });
}

/**
 * @param {HTMLElement} element
 * @param {Point} point
 */
function placed(element, { x, y }) {
  return styled(element, { left: `${x}px`, top: `${y}px` });
}

/**
 * @param {ReturnType<typeof pack>["parts"][number]} part
 * @param {Drawing} drawing
 * @param {Map<Entry, string>} titles
 */
function drawPart({ boxes, arrows, centres, curves, origin, extent }, drawing, titles) {
  const lines = arrows.map((arrow, at) => {
    const style = { class: `line ${lineStyle(arrow)}`, "data-backward": arrow.backward };
    return svg("path", { ...style, d: curves[at].path });
  });
  const labels = arrows.map(
    ({ label }, at) => label && placed(h("span", { class: "label" }, label), curves[at].label),
  );
  const elements = boxes.map((box, at) => {
    const element = "folded" in box ? foldBox(box) : entryBox(box, drawing, titles);
    /** @param {boolean} on */
    const trace = (on) => {
      arrows.forEach((arrow, line) => {
        lines[line].classList.toggle("faded", on && !joins(arrow, box));
      });
    };
    element.onpointerenter = () => trace(true);
    element.onpointerleave = () => trace(false);
    return placed(element, centres[at]);
  });
  const backdrop = svg("svg", { width: extent.x, height: extent.y, "aria-hidden": true }, lines);
  return placed(h("div", { class: "part" }, backdrop, labels, elements), origin);
}

/**
 * @param {ReturnType<typeof pack>["parts"][number]} part
 * @param {{width: number, height: number}} size Of one box.
 * @param {Entry} [focus] Without one, only the first box needs to be in view.
 * @returns {Opening}
 */
function openingOf({ boxes, arrows, centres }, size, focus) {
  const ofFocus = focus ? arrows.filter((arrow) => joins(arrow, focus)) : [];
  const near = centres.filter((_, at) => at === 0 || ofFocus.some((a) => joins(a, boxes[at])));
  const [xs, ys] = [near.map(({ x }) => x), near.map(({ y }) => y)];
  const [left, right] = [Math.min(...xs), Math.max(...xs)];
  const [top, bottom] = [Math.min(...ys), Math.max(...ys)];
  return {
    focus: centres[0],
    middle: { x: (left + right) / 2, y: (top + bottom) / 2 },
    size: { x: right - left + size.width + 2 * MARGIN, y: bottom - top + size.height + 2 * MARGIN },
  };
}

/**
 * Neighbours that rest on each other push each other outward. Where that would leave one beyond the
 * side of the window, the arrows between them give way.
 * @param {Drawing} drawing
 * @param {{width: number, height: number}} size Of one box.
 */
function arrange({ boxes, arrows, focus }, size) {
  const whole = pack(boxes, arrows, size, narrow.matches);
  // A phone lays the layers downward, where there is room for any number.
  if (!focus || narrow.matches) return whole;
  const needed = openingOf(whole.parts[0], size, focus).size.x * LEGIBLE;
  const fits = needed < slot("content").clientWidth - CARD_BORDERS;
  return fits ? whole : pack(boxes, thinned(boxes, arrows), size, false);
}

/**
 * @param {Drawing} drawing
 * @param {Child} tools
 */
export function canvas(drawing, tools) {
  const { width, fewestLines, mostLines } = wide.matches ? WIDE_BOX : NARROW_BOX;
  const entries = drawing.boxes.flatMap((box) => ("folded" in box ? [] : [box]));
  const fitted = fitTitles(entries, width, mostLines);
  const lines = Math.max(fitted.lines, fewestLines);
  const size = { width, height: BOX_FRAME_HEIGHT + lines * TITLE_LINE_HEIGHT };
  const { parts, extent } = arrange(drawing, size);
  const arrows = parts.flatMap((part) => part.arrows);
  const picture = h(
    "div",
    { class: "picture" },
    parts.map((part) => drawPart(part, drawing, fitted.titles)),
  );
  styled(picture, { "--box-width": `${size.width}px`, "--box-height": `${size.height}px` });
  const { frame, controls } = viewport(picture, extent, openingOf(parts[0], size, drawing.focus));
  styled(frame, { "--lines": String(lines), "--extra-lines": String(lines - fewestLines) });
  const undrawn = drawing.arrows.length - arrows.length;
  return h(
    "section",
    { class: "card canvas", "aria-label": "Graph" },
    h("div", { class: "tools" }, tools),
    frame,
    h(
      "div",
      { class: "tools legend" },
      legend(arrows),
      undrawn > 0 && h("span", {}, `Edges left out for clarity: ${figure(undrawn)}`),
      controls,
    ),
  );
}
