// The review queue, in the order in which it can be judged.

import { badge } from "./badges.js";
import { causesOf } from "./causes.js";
import { h } from "./dom.js";
import { clockNote, noEntries, viewHeading } from "./heading.js";
import { nothing, paged } from "./list.js";
import { href } from "./route.js";
import { commands } from "./store.js";
import { entriesThat, figure } from "./words.js";

/**
 * @param {Entry} entry
 * @param {number} at
 */
function queueCard(entry, at) {
  return h(
    "article",
    { class: "card queued", "data-id": entry.id },
    h("span", { class: "place" }, figure(at + 1)),
    h("h2", {}, h("a", { href: href("entry", entry.id) }, entry.title)),
    h("p", { class: "meta" }, badge(entry.standing), entry.type, h("code", {}, entry.id)),
    causesOf(entry),
  );
}

/** @param {Entry[]} entries */
export function queuedAmong(entries) {
  const wanted = new Set(entries);
  return [...commands.keys()].filter((entry) => wanted.has(entry));
}

/**
 * @param {Entry[]} entries In the order of the queue.
 * @returns {View}
 */
export function reviewView(entries) {
  const title = `${entriesThat(entries.length, "need")} review`;
  const subtitle = ["Premises come first. Run an entry’s command if it still holds.", clockNote()];
  const none = commands.size > 0 ? noEntries() : nothing("All clear", "Nothing is flagged.");
  const cards = h(
    "div",
    { class: "queue" },
    paged(entries, queueCard, { size: 20, name: "queue" }),
  );
  return { title, heading: viewHeading(title, subtitle), content: entries.length ? cards : none };
}
