// Lists of any length. Only the first rows are built, until the reader asks for more.

import { badgesOf } from "./badges.js";
import { h } from "./dom.js";
import { listLengths } from "./place.js";
import { href, route } from "./route.js";
import { figure } from "./words.js";

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T, at: number) => Child} row
 * @param {{size?: number, name?: string}} options A named list keeps its length when redrawn.
 */
export function paged(items, row, { size = 60, name } = {}) {
  const list = h("ul", { class: "paged" });
  const more = h("button", { type: "button", class: "button more" });
  /** @param {number} count */
  const extend = (count) => {
    const start = list.childElementCount;
    const rows = items.slice(start, start + count).map((x, i) => h("li", {}, row(x, start + i)));
    for (const item of rows) list.append(item);
    more.hidden = list.childElementCount === items.length;
    more.textContent = `Show more (${figure(items.length - list.childElementCount)} left)`;
    return rows;
  };
  extend(listLengths.get(name) ?? size);
  // Each click doubles the list, so the end of a long one is a few clicks away.
  more.onclick = () => {
    if (name) listLengths.set(name, 2 * list.childElementCount);
    extend(list.childElementCount)[0].querySelector("a")?.focus();
  };
  return [list, more];
}

/**
 * @param {Entry} entry
 * @param {string} style
 * @param {Child[]} children
 */
export function rowLink(entry, style, ...children) {
  const attributes = {
    class: style,
    href: href("entry", entry.id),
    "data-id": entry.id,
    "data-key": `${style}:${entry.id}`,
    "data-standing": entry.standing,
    "aria-current": route.view === "entry" && route.id === entry.id && "page",
  };
  return h("a", attributes, children);
}

/** @param {Entry} entry */
function entryRow(entry) {
  return rowLink(
    entry,
    "row",
    h("span", { class: "title" }, entry.title),
    h("span", { class: "meta" }, entry.type, h("code", {}, entry.id)),
    badgesOf(entry),
  );
}

/**
 * @param {Entry[]} entries
 * @param {string} [name]
 */
export function entryList(entries, name) {
  return h("div", { class: "card rows", "data-arrows": true }, paged(entries, entryRow, { name }));
}

/**
 * @param {string} headline
 * @param {Child} advice
 */
export function nothing(headline, advice) {
  return h("div", { class: "card nothing" }, h("h2", {}, headline), h("p", {}, advice));
}
