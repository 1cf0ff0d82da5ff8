// Shows an entry's status and flags. Each has a shape and a word, so colour is never the only sign.

import { h, icon } from "./dom.js";
import { href } from "./route.js";
import { byId } from "./store.js";

export const STATES = [
  "settled",
  "assumed",
  "upcoming",
  "unknown",
  "expired",
  "superseded",
  "disproven",
];
export const FLAGS = ["review", "conflict", "caution"];

/** @type {Record<string, string>} */
const TONE_WORDS = { review: "needs review", conflict: "in conflict", upcoming: "not true yet" };

/** @param {string} tone One of `STATES` or `FLAGS`. */
export function wordsForTone(tone) {
  return TONE_WORDS[tone] ?? tone;
}

/** @param {Entry} entry One that is not true yet is never shown as plainly settled or assumed. */
export function stateOf(entry) {
  return entry.validity === "upcoming" ? "upcoming" : entry.standing;
}

/** @param {Entry} entry */
export function flagsOf(entry) {
  const flags = [];
  if (entry.needs_review) flags.push("review");
  if (entry.conflicts_with) flags.push("conflict");
  if (entry.has_cautions) flags.push("caution");
  return flags;
}

/**
 * @param {string} tone One of `STATES` or `FLAGS`.
 * @param {string} words
 */
export function badge(tone, words = wordsForTone(tone)) {
  return h("span", { class: "badge", "data-tone": tone }, icon(tone), words);
}

/** @param {Entry} entry */
export function badgesOf(entry) {
  const tones = [stateOf(entry), ...flagsOf(entry)];
  return h(
    "span",
    { class: "badges" },
    tones.map((tone) => badge(tone)),
  );
}

/**
 * A badge without its word, which is still given on hovering and to a screen reader.
 * @param {string} tone
 */
export function mark(tone) {
  const words = wordsForTone(tone);
  const attributes = { class: "mark", "data-tone": tone, role: "img", title: words };
  return h("span", { ...attributes, "aria-label": words }, icon(tone));
}

/** @param {Entry} entry */
export function shortLabel(entry) {
  const title = h("span", { class: "title" }, entry.title);
  return [mark(stateOf(entry)), title, flagsOf(entry).map(mark)];
}

/** @param {Entry} entry */
export function entryLink(entry) {
  const attributes = { class: "chip", href: href("entry", entry.id), "data-id": entry.id };
  return h("a", attributes, shortLabel(entry));
}

/** @param {string} id Shown as it is where its entry is missing, or mounted and left out. */
export function linkOrId(id) {
  const entry = byId.get(id);
  return entry ? entryLink(entry) : h("code", { class: "chip plain" }, id);
}
