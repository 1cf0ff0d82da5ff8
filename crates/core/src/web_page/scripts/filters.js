// Narrows the store by the search and the facets, and counts what each choice would leave.

import { FLAGS, flagsOf, mark, STATES, stateOf, wordsForTone } from "./badges.js";
import { CLOCK_NAMES, isDay } from "./clocks.js";
import { h, icon, styled } from "./dom.js";
import { adjust, route } from "./route.js";
import { store } from "./store.js";
import { figure } from "./words.js";

/** @typedef {{name: string, of: (entry: Entry) => string[], tones?: string[]}} Facet */

/** @type {Facet[]} */
const FACETS = [
  { name: "flag", of: flagsOf, tones: FLAGS },
  { name: "status", of: (entry) => [stateOf(entry)], tones: STATES },
  { name: "type", of: (entry) => [entry.type || "(none)"] },
  { name: "scope", of: (entry) => [entry.scope] },
  { name: "channel", of: (entry) => [entry.channel ?? "(none)"] },
];
const FILTERS = ["q", ...CLOCK_NAMES, ...FACETS.map((facet) => facet.name)];

/** The change of address that turns every filter off. */
export const NO_FILTERS = Object.fromEntries(FILTERS.map((name) => [name, null]));

/** @type {Record<string, string>} */
const FILTER_WORDS = { q: "search", "as-of": "true on", "known-at": "as known on" };

/**
 * @param {Entry[]} entries
 * @param {Facet} [except] A facet to ignore, in order to count what each of its choices would give.
 */
export function filtered(entries, except) {
  let left = entries;
  for (const facet of FACETS) {
    const chosen = route.params.getAll(facet.name);
    if (facet === except || chosen.length === 0) continue;
    left = left.filter((entry) => facet.of(entry).some((value) => chosen.includes(value)));
  }
  return left;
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

/** Each facet's choices. They are ordered by the whole store, so they stay put as counts change. */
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
    h("span", { class: "name" }, facet.tones ? wordsForTone(value) : value),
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

/** A button that turns every filter off, where any is on. */
export function resetButton() {
  const onclick = () => adjust(NO_FILTERS);
  const isSet = FILTERS.some((name) => route.params.has(name));
  return isSet && h("button", { type: "button", class: "button", onclick }, "Reset");
}

/** A button for each filter that is on, which turns it off. A phone hides the panel of facets. */
export function activeFilters() {
  const buttons = [];
  for (const name of FILTERS) {
    const values = route.params.getAll(name);
    const hasTones = FACETS.some((facet) => facet.name === name && facet.tones);
    for (const value of values) {
      // The timeline shows its clocks itself, and a button above them would push them down.
      if (CLOCK_NAMES.includes(name) && (route.view === "timeline" || !isDay(value))) continue;
      const words = `${FILTER_WORDS[name] ?? name}: ${hasTones ? wordsForTone(value) : value}`;
      const onclick = () => adjust({ [name]: values.filter((other) => other !== value) });
      const attributes = {
        type: "button",
        class: "chip",
        "aria-label": `Remove ${words}`,
        onclick,
      };
      buttons.push(h("button", attributes, words, icon("remove")));
    }
  }
  return buttons;
}
