// Status and flags, each told by a shape and a word as well as a colour.

import { h, icon } from "./dom.js";
import { href } from "./route.js";
import { rivalsOf } from "./store.js";

/** @type {Standing[]} */
export const STANDINGS = ["settled", "assumed", "unknown", "expired", "superseded", "disproven"];

/** @type {Record<string, string>} */
export const FLAG_WORDS = {
  review: "needs review",
  conflict: "in conflict",
  upcoming: "not true yet",
};

/** @param {Entry} entry */
export function flagsOf(entry) {
  const flags = entry.because ? ["review"] : [];
  if (rivalsOf(entry).length > 0) flags.push("conflict");
  if (entry.upcoming) flags.push("upcoming");
  return flags;
}

/**
 * @param {string} tone A standing or a flag.
 * @param {string} words
 */
export function badge(tone, words = FLAG_WORDS[tone] ?? tone) {
  return h("span", { class: "badge", "data-tone": tone }, icon(tone), words);
}

/** @param {Entry} entry */
export function badgesOf(entry) {
  const tones = [entry.standing, ...flagsOf(entry)];
  return h(
    "span",
    { class: "badges" },
    tones.map((tone) => badge(tone)),
  );
}

/** @param {string} tone A badge's shape alone, with its word kept for hovering and for speech. */
export function mark(tone) {
  const words = FLAG_WORDS[tone] ?? tone;
  const attributes = { class: "mark", "data-tone": tone, role: "img", title: words };
  return h("span", { ...attributes, "aria-label": words }, icon(tone));
}

/** @param {Entry} entry */
export function shortLabel(entry) {
  const title = h("span", { class: "title" }, entry.title);
  return [mark(entry.standing), title, flagsOf(entry).map(mark)];
}

/** @param {Entry} entry */
export function entryLink(entry) {
  const attributes = { class: "chip", href: href("entry", entry.id), "data-id": entry.id };
  return h("a", attributes, shortLabel(entry));
}
