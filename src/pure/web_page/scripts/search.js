// Finds the entries that hold every word of a query.

import { detailsOf } from "./details.js";

/** @type {Record<string, string>} */
const ENTITIES = { "&lt;": "<", "&gt;": ">", "&quot;": '"', "&amp;": "&" };

/** @type {string[]} */
const headlines = [];
/** @type {string[]} */
const fullTexts = [];

/** @param {string} text */
function plain(text) {
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();
}

/** @param {Entry} entry */
function headlineOf(entry) {
  headlines[entry.at] ??= plain(`${entry.id} ${entry.title}`);
  return headlines[entry.at];
}

/** @param {Entry} entry */
function fullTextOf(entry) {
  if (fullTexts[entry.at] === undefined) {
    const { body, facts } = detailsOf(entry);
    const prose = body.replace(/<[^>]*>|&\w+;/g, (markup) => ENTITIES[markup] ?? "");
    fullTexts[entry.at] = plain(`${facts.map(([, values]) => values).join(" ")} ${prose}`);
  }
  return fullTexts[entry.at];
}

/**
 * The entry with that very id, then matches in ids and titles, then the rest.
 * @param {Entry[]} entries Their details must be loaded, unless the query is blank.
 * @param {string} query
 */
export function search(entries, query) {
  const words = plain(query).match(/\S+/g);
  if (!words) return entries;
  /** @type {Entry[][]} */
  const [named, titled, mentioned] = [[], [], []];
  for (const entry of entries) {
    const headline = headlineOf(entry);
    const rest = words.filter((word) => !headline.includes(word));
    if (rest.length === 0) (headline.startsWith(`${words[0]} `) ? named : titled).push(entry);
    else if (rest.every((word) => fullTextOf(entry).includes(word))) mentioned.push(entry);
  }
  return named.concat(titled, mentioned);
}
