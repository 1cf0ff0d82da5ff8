// What a reader should know before relying on an entry.

import { badge, entryLink, linkOrId } from "./badges.js";
import { believed } from "./clocks.js";
import { detailsOf } from "./details.js";
import { h } from "./dom.js";
import { paged } from "./list.js";
import { byId, store, successorsOf } from "./store.js";

/** @type {Partial<Record<Standing, string>>} */
const BURIALS = {
  superseded: "Superseded",
  disproven: "Disproven: this never was true",
  expired: "Expired: this no longer holds",
};

/** @param {Entry} entry */
export function isBuried(entry) {
  return entry.standing in BURIALS;
}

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
function burialNotice(entry) {
  const headline = BURIALS[entry.standing];
  if (!headline) return null;
  const { buried } = detailsOf(entry);
  const successors = successorsOf(entry);
  // An entry can be superseded from a day that is still to come.
  const end = entry.validity === "current" && believed(entry, store.today)?.to;
  return notice(
    entry.standing,
    headline,
    successors.length > 0 && [" by", paged(successors, entryLink, { size: 4 })],
    buried && h("p", {}, buried),
    end && h("p", {}, `It holds until ${end}.`),
  );
}

/** @param {Entry} entry */
function upcomingNotice(entry) {
  if (entry.validity !== "upcoming") return null;
  const start = believed(entry, store.today)?.from ?? "a later day";
  return notice("upcoming", "Not true yet", h("p", {}, `It is ${entry.standing} from ${start}.`));
}

/** @param {Entry} entry */
function conflictNotice({ conflicts_with: rivals }) {
  return rivals && notice("conflict", "Contradicts", paged(rivals, linkOrId, { size: 4 }));
}

/** @param {Entry} entry */
export function cautionList(entry) {
  const { cautions } = detailsOf(entry);
  if (!cautions) return null;
  const items = cautions.map(({ words, entry: id }) => {
    const other = byId.get(id);
    return h("li", {}, badge("caution"), h("span", {}, words), other && entryLink(other));
  });
  return h("ul", { class: "cautions" }, items);
}

/** @param {Entry} entry */
export function noticesOf(entry) {
  const cautions = cautionList(entry);
  return [
    burialNotice(entry),
    upcomingNotice(entry),
    conflictNotice(entry),
    cautions && h("section", { class: "notice", "data-tone": "caution" }, cautions),
  ];
}
