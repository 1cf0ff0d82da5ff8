// One entry: what to know before trusting it, its neighbourhood, its text and its record.

import { badge, badgesOf, entryLink } from "./badges.js";
import { canvas } from "./canvas.js";
import { causesOf } from "./causes.js";
import { believed, holds } from "./clocks.js";
import { copyButton } from "./copy.js";
import { detailsOf } from "./details.js";
import { h } from "./dom.js";
import { doubtFrom, layersFrom } from "./doubt.js";
import { coneOfDoubt, neighbourhood } from "./drawing.js";
import { segments } from "./filters.js";
import { entryList, nothing, paged } from "./list.js";
import { entryRecord } from "./record.js";
import { route } from "./route.js";
import { entryNamed, rivalsOf, store, successorsOf } from "./store.js";
import { entryCount } from "./words.js";

const DEPTHS = ["1", "2", "3", "4"];

/** @type {Partial<Record<Standing, string>>} */
const BURIALS = {
  superseded: "Superseded",
  disproven: "Disproven: this never was true",
  expired: "Expired: this no longer holds",
};

/**
 * @param {string} tone
 * @param {string} headline
 * @param {Child[]} children
 */
function notice(tone, headline, ...children) {
  const attributes = { class: "notice", "data-tone": tone };
  return h("section", attributes, h("h2", {}, badge(tone, headline)), children);
}

/** @param {Entry} entry */
function notices(entry) {
  const [burial, { buried }] = [BURIALS[entry.standing], detailsOf(entry)];
  const [successors, rivals] = [successorsOf(entry), rivalsOf(entry)];
  const replaced = successors.length > 0 && [" by", paged(successors, entryLink, { size: 4 })];
  const isAhead = holds(entry, { asOf: store.today, knownAt: store.today });
  const end = isAhead && `It holds until ${believed(entry, store.today)?.to ?? "then"}.`;
  const remarks = [buried, end].map((words) => words && h("p", {}, words));
  return [
    burial && notice(entry.standing, burial, replaced, remarks),
    rivals.length > 0 && notice("conflict", "Contradicts", paged(rivals, entryLink, { size: 4 })),
  ];
}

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
  const verb = BURIALS[entry.standing] ? "within its reach" : "would need review";
  const total = h("strong", { class: "total" }, `${entryCount(layers.flat().length)} ${verb}`);
  /** @type {(layer: Entry[], at: number) => Child} */
  const group = (layer, at) => [
    h("h2", {}, `${at === 0 ? "Directly" : `${at + 1} steps away`}: ${entryCount(layer.length)}`),
    entryList(layer),
  ];
  const groups = h("div", { class: "impact" }, paged(layers, group, { size: 8 }));
  return [canvas(coneOfDoubt(entry, !BURIALS[entry.standing]), [modes, total]), groups];
}

/** @returns {View} */
export function entryView() {
  const entry = entryNamed(route.id);
  if (!entry) {
    const advice = [h("code", {}, route.id), " may have been renamed, or be in another scope."];
    const content = nothing("It is not in this page", advice);
    return { title: "No such entry", heading: h("h1", {}, "No such entry"), content };
  }
  route.id = entry.id;

  const died = route.params.has("died") ? "yes" : "";
  const modes = segments("died", died, [
    ["", "Neighbourhood"],
    ["yes", BURIALS[entry.standing] ? "What its death reached" : "What if this died"],
  ]);
  const link = `${location.href.split("#")[0]}#/entry/${encodeURIComponent(entry.id)}`;
  const meta = h("p", { class: "meta" }, badgesOf(entry), entry.type, h("code", {}, entry.id));
  const words = h("div", {}, h("h1", {}, entry.title), meta);
  return {
    title: entry.title,
    heading: h("div", { class: "heading" }, words, copyButton("Copy link", link)),
    content: [
      notices(entry),
      entry.because && h("section", { class: "notice flagged" }, causesOf(entry)),
      died ? impact(entry, modes) : neighbours(entry, modes),
      entryRecord(entry),
    ],
  };
}
