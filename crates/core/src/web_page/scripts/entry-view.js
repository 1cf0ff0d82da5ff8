// One entry: what to know before trusting it, its neighbourhood, its text and its record.

import { badgesOf } from "./badges.js";
import { canvas } from "./canvas.js";
import { copyButton } from "./copy.js";
import { h } from "./dom.js";
import { doubtFrom, layersFrom } from "./doubt.js";
import { coneOfDoubt, neighbourhood } from "./drawing.js";
import { NO_FILTERS, segments } from "./filters.js";
import { flagOf } from "./flag.js";
import { entryList, nothing, paged } from "./list.js";
import { isBuried, noticesOf } from "./notices.js";
import { entryRecord } from "./record.js";
import { href, route } from "./route.js";
import { entryNamed } from "./store.js";
import { suggestionsFor } from "./suggestions-view.js";
import { entryCount } from "./words.js";

const DEPTHS = ["1", "2", "3", "4"];

/**
 * @param {Entry} entry
 * @param {Child} modes
 */
function neighbours(entry, modes) {
  const depth = DEPTHS.find((each) => each === route.params.get("depth")) ?? "2";
  const options = DEPTHS.map((each) => [each, each]);
  const attributes = { class: "depth", role: "group", "aria-label": "Depth" };
  const depths = h("div", attributes, "Depth", segments("depth", depth, options));
  return canvas(neighbourhood(entry, Number(depth)), [modes, depths]);
}

/**
 * @param {Entry} entry
 * @param {Child} modes
 */
function impact(entry, modes) {
  const layers = layersFrom(entry, doubtFrom(entry));
  const verb = isBuried(entry) ? "within its reach" : "would need review";
  const total = h("strong", { class: "total" }, `${entryCount(layers.flat().length)} ${verb}`);
  /** @type {(layer: Entry[], at: number) => Child} */
  const group = (layer, at) => [
    h("h2", {}, `${at === 0 ? "Directly" : `${at + 1} steps away`}: ${entryCount(layer.length)}`),
    entryList(layer, `impact:${at}:${entry.id}`),
  ];
  const groups = h(
    "div",
    { class: "impact" },
    paged(layers, group, { size: 8, name: `impact:${entry.id}` }),
  );
  return [canvas(coneOfDoubt(entry, !isBuried(entry)), [modes, total]), groups];
}

/** @returns {View} */
export function entryView() {
  const entry = entryNamed(route.id);
  if (!entry) {
    const advice = [h("code", {}, route.id), " may have been removed, or be in another scope."];
    const content = nothing("It is not in this page", advice);
    return { title: "No such entry", heading: h("h1", {}, "No such entry"), content };
  }
  route.id = entry.id;

  const died = route.params.has("died") ? "yes" : "";
  const modes = segments("died", died, [
    ["", "Neighbourhood"],
    ["yes", isBuried(entry) ? "What its death reached" : "What if this died"],
  ]);
  // The link keeps the picture that is shown, but not the filters of the list beside it.
  const link = location.href.split("#")[0] + href("entry", entry.id, { ...NO_FILTERS, died });
  const meta = h("p", { class: "meta" }, badgesOf(entry), entry.type, h("code", {}, entry.id));
  const words = h("div", {}, h("h1", {}, entry.title), meta);
  return {
    title: entry.title,
    heading: h("div", { class: "heading" }, words, copyButton("Copy link", link)),
    content: [
      noticesOf(entry),
      entry.needs_review && h("section", { class: "notice flagged" }, flagOf(entry)),
      died ? impact(entry, modes) : neighbours(entry, modes),
      entryRecord(entry),
      suggestionsFor(entry),
    ],
  };
}
