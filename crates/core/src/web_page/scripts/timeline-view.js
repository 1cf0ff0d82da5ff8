// Shows when each entry held, according to what the store knew on the record clock's day.

import { along, axisTicks } from "./axis.js";
import { badge, STATES, shortLabel, stateOf } from "./badges.js";
import { believed, firstDayOf, holds, readClocks } from "./clocks.js";
import { h, styled, svg } from "./dom.js";
import { noEntries, viewHeading } from "./heading.js";
import { paged, rowLink } from "./list.js";
import { href } from "./route.js";
import { entriesThat } from "./words.js";

const COLUMNS = 400;

/** @typedef {ReturnType<typeof readClocks>} Clocks */

/** @param {Period} period */
function extentOf({ from, to }) {
  return [from ? along(from) : 0, to ? along(to) : 1];
}

/**
 * How many entries held on each day, stacked by their status today.
 * @param {Entry[]} entries
 * @param {Day} knownAt
 */
function strataChart(entries, knownAt) {
  const changes = STATES.map(() => new Int32Array(COLUMNS + 1));
  for (const entry of entries) {
    const period = believed(entry, knownAt);
    if (!period) continue;
    const [start, end] = extentOf(period).map((share) => Math.round(share * COLUMNS));
    const layer = changes[STATES.indexOf(stateOf(entry))];
    layer[start] += 1;
    layer[Math.max(start, end)] -= 1;
  }
  const heights = Array(COLUMNS).fill(0);
  const layers = changes.map((layer, at) => {
    if (layer.every((change) => change === 0)) return null;
    let held = 0;
    const outline = heights.map((_, column) => {
      held += layer[column];
      heights[column] += held;
      return `V${-heights[column]}h1`;
    });
    return svg("path", { "data-tone": STATES[at], d: `M0 0${outline.join("")}V0z` });
  });
  const viewBox = `0 ${-entries.length} ${COLUMNS} ${entries.length}`;
  return svg(
    "svg",
    { viewBox, preserveAspectRatio: "none", "aria-hidden": true },
    layers.reverse(),
  );
}

/**
 * @param {Entry} entry
 * @param {Clocks} clocks
 */
function verdictOn(entry, clocks) {
  const period = believed(entry, clocks.knownAt);
  if (holds(entry, clocks)) return "holds";
  if (period) return clocks.asOf < (period.from ?? "") ? "not yet true" : "over";
  const isAhead = entry.beliefs.some(([from, later]) => later && clocks.knownAt < (from ?? ""));
  if (isAhead) return "not yet known";
  return entry.standing === "disproven" ? "never held" : "no period";
}

/**
 * @param {Entry} entry
 * @param {Clocks} clocks
 */
function timelineRow(entry, clocks) {
  const period = believed(entry, clocks.knownAt);
  const track = h("span", { class: "track", "data-tone": stateOf(entry) });
  if (period) {
    const [start, end] = extentOf(period);
    const title = `${period.from ?? "always"} to ${period.to ?? "no known end"}`;
    const bar = h("span", { class: end < 1 ? "period" : "period open", title });
    track.append(styled(bar, { "--at": String(start), "--length": String(end - start) }));
  }
  const verdict = verdictOn(entry, clocks);
  const label = h("span", { class: "what" }, shortLabel(entry), h("small", {}, verdict));
  const row = rowLink(entry, "span", label, track);
  row.classList.toggle("holds", verdict === "holds");
  return row;
}

/**
 * @param {Entry[]} entries
 * @returns {View}
 */
export function timelineView(entries) {
  const clocks = readClocks();
  const { asOf, knownAt } = clocks;
  const holding = entries.filter((entry) => holds(entry, clocks));
  // It is short enough for one line on a phone, so that no count moves the sliders below it.
  const title = entriesThat(holding.length, "hold");
  const list = href("entries", "", { "as-of": asOf, "known-at": knownAt });
  const heading = viewHeading(title, [
    ["On ", h("time", {}, asOf), ", as known on ", h("time", {}, knownAt), ". "],
    h("a", { href: list }, "List them"),
  ]);
  if (entries.length === 0) return { title, heading, content: noEntries() };

  const ticks = axisTicks().map(({ day, label }) =>
    styled(h("span", { class: "tick" }, label), { "--at": String(along(day)) }),
  );
  const present = STATES.filter((each) => entries.some((entry) => stateOf(entry) === each));
  const key = h(
    "span",
    { class: "badges" },
    present.map((state) => badge(state)),
  );
  const caption = h("div", {}, h("p", {}, "How many held on each day, by today’s status"), key);
  const chart = h("div", { class: "track" }, strataChart(entries, knownAt), ticks);
  // The order does not depend on the clocks, so that the rows stay put while a slider is dragged.
  const sorted = entries.toSorted((a, b) => (firstDayOf(a) < firstDayOf(b) ? -1 : 1));
  const timeline = h(
    "div",
    { class: "card timeline", "data-arrows": true },
    h("div", { class: "chart" }, caption, chart),
    paged(sorted, (entry) => timelineRow(entry, clocks), { name: "timeline" }),
  );
  styled(timeline, { "--as-of": String(along(asOf)), "--known-at": String(along(knownAt)) });
  return { title, heading, content: timeline };
}
