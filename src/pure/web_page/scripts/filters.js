// Narrows the store by the search and the facets, and counts what each choice would leave.

import { FLAG_WORDS, flagsOf, mark, STANDINGS } from "./badges.js";
import { h, styled } from "./dom.js";
import { adjust, route } from "./route.js";
import { store } from "./store.js";
import { figure } from "./words.js";

/** @typedef {{name: string, of: (entry: Entry) => string[], tones?: string[]}} Facet */

/** @type {Facet[]} */
const FACETS = [
  { name: "flag", of: flagsOf, tones: Object.keys(FLAG_WORDS) },
  { name: "status", of: (entry) => [entry.standing], tones: STANDINGS },
  { name: "type", of: (entry) => [entry.type || "(none)"] },
  { name: "scope", of: (entry) => [entry.scope] },
  { name: "channel", of: (entry) => [entry.channel ?? "(none)"] },
];
const FILTERS = ["q", "as-of", "known-at", ...FACETS.map((facet) => facet.name)];

/**
 * @param {Entry[]} entries
 * @param {Facet} [except] A facet's own choices do not narrow its counts.
 */
export function filtered(entries, except) {
  return FACETS.reduce((left, facet) => {
    const chosen = route.params.getAll(facet.name);
    if (facet === except || chosen.length === 0) return left;
    return left.filter((entry) => facet.of(entry).some((value) => chosen.includes(value)));
  }, entries);
}

/**
 * @param {Entry[]} entries
 * @param {Facet["of"]} valuesOf
 */
export function tally(entries, valuesOf) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const entry of entries) {
    for (const value of valuesOf(entry)) counts.set(value, (counts.get(value) ?? 0) + 1);
  }
  return counts;
}

/** Taken from the whole store, so that choices keep their places as the counts change. */
const choices = FACETS.map((facet) => {
  const counts = tally(store.entries, facet.of);
  const byCount = [...counts].sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1));
  return facet.tones?.filter((tone) => counts.has(tone)) ?? byCount.map(([value]) => value);
});

/**
 * @param {Facet} facet
 * @param {string} value
 * @param {number} count
 * @param {number} total
 */
function choice(facet, value, count, total) {
  const chosen = route.params.getAll(facet.name);
  const pressed = chosen.includes(value);
  const next = pressed ? chosen.filter((other) => other !== value) : [...chosen, value];
  const attributes = {
    type: "button",
    class: count === 0 ? "choice unused" : "choice",
    "aria-pressed": String(pressed),
    "data-key": `${facet.name}:${value}`,
    onclick: () => adjust({ [facet.name]: next }),
  };
  const button = h(
    "button",
    attributes,
    facet.tones && mark(value),
    h("span", { class: "name" }, facet.name === "flag" ? FLAG_WORDS[value] : value),
    h("span", { class: "count" }, figure(count)),
  );
  return styled(button, { "--share": String(count / Math.max(total, 1)) });
}

/** @param {Entry[]} entries What the search and the clocks leave. */
export function facetPanel(entries) {
  return FACETS.map((facet, at) => {
    const left = filtered(entries, facet);
    const counts = tally(left, facet.of);
    const buttons = choices[at].map((v) => choice(facet, v, counts.get(v) ?? 0, left.length));
    return buttons.length > 0 && h("fieldset", {}, h("legend", {}, facet.name), buttons);
  });
}

/**
 * @param {string} name A parameter of the address.
 * @param {string} chosen
 * @param {string[][]} options Each is a value and its label.
 */
export function segments(name, chosen, options) {
  const buttons = options.map(([value, label]) => {
    const state = { "aria-pressed": String(value === chosen), "data-key": `${name}:${value}` };
    const onclick = () => adjust({ [name]: value });
    return h("button", { type: "button", ...state, onclick }, label);
  });
  return h("div", { class: "segments" }, buttons);
}

/** A button that undoes every filter, where any is set. */
export function resetButton() {
  const onclick = () => adjust(Object.fromEntries(FILTERS.map((name) => [name, null])));
  const isSet = FILTERS.some((name) => route.params.has(name));
  return isSet && h("button", { type: "button", class: "button", onclick }, "Reset");
}
