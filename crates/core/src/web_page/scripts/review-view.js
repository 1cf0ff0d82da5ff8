// The review queue, in the order in which it can be judged.

import { badge, stateOf } from "./badges.js";
import { h } from "./dom.js";
import { flagOf } from "./flag.js";
import { hiddenNote, noEntries, viewHeading } from "./heading.js";
import { nothing, paged } from "./list.js";
import { cautionList } from "./notices.js";
import { href } from "./route.js";
import { reviewQueue, store } from "./store.js";
import { entriesThat, figure } from "./words.js";

/**
 * @param {Entry} entry
 * @param {number} at
 */
function queueCard(entry, at) {
  const link = { href: href("entry", entry.id), "data-key": `queued:${entry.id}` };
  return h(
    "article",
    { class: "card queued", "data-id": entry.id },
    h("span", { class: "place" }, figure(at + 1)),
    h("h2", {}, h("a", link, entry.title)),
    h("p", { class: "meta" }, badge(stateOf(entry)), entry.type, h("code", {}, entry.id)),
    cautionList(entry),
    flagOf(entry),
  );
}

/** @param {Entry[]} entries */
export function queuedAmong(entries) {
  const wanted = new Set(entries);
  return reviewQueue.filter((entry) => wanted.has(entry));
}

/**
 * @param {Entry[]} entries The part of the queue that the filters leave, in its order.
 * @returns {View}
 */
export function reviewView(entries) {
  // The title counts the whole queue, so that a filter can never make it look clear.
  const title = `${entriesThat(reviewQueue.length, "need")} review`;
  const heading = viewHeading(title, [
    "Premises come first. Copy the command for your verdict, and put your reason in it.",
    store.notes.map((note) => ` Note: ${note}.`),
    hiddenNote(reviewQueue.length - entries.length),
  ]);
  if (reviewQueue.length === 0) {
    return { title, heading, content: nothing("All clear", "Nothing is flagged.") };
  }
  if (entries.length === 0) return { title, heading, content: noEntries() };
  const cards = paged(entries, queueCard, { size: 20, name: "queue" });
  return { title, heading, content: h("div", { class: "queue" }, cards) };
}
