// The premises and replacements that `strata suggest` proposes, each with its evidence.

import { linkOrId } from "./badges.js";
import { commandLine } from "./copy.js";
import { h } from "./dom.js";
import { hiddenNote, noEntries, viewHeading } from "./heading.js";
import { nothing } from "./list.js";
import { store } from "./store.js";

/** @param {SuggestedPair} pair */
function suggestionCard({ entry, relation, verb, other, score, evidence, accept, dismiss }) {
  const sentence = [linkOrId(entry), h("strong", {}, `probably ${verb}`), linkOrId(other)];
  return h(
    "article",
    { class: "card suggestion", "data-relation": relation },
    h("div", { class: "chain" }, sentence),
    h(
      "p",
      { class: "evidence" },
      h("span", { class: "meta" }, `Score ${score.toFixed(2)}`),
      evidence,
    ),
    commandLine("Accept", accept),
    commandLine("Dismiss", dismiss),
  );
}

/** @param {Entry[]} entries */
function pairsAmong(entries) {
  const ids = new Set(entries.map((entry) => entry.id));
  return store.suggested.pairs.filter((pair) => ids.has(pair.entry) || ids.has(pair.other));
}

/** @param {Entry} entry */
export function suggestionsFor(entry) {
  const cards = pairsAmong([entry]).map(suggestionCard);
  return cards.length > 0 && [h("h2", {}, "Suggestions"), cards];
}

/**
 * @param {Entry[]} entries
 * @returns {View}
 */
export function suggestionsView(entries) {
  const { pairs, is_partial } = store.suggested;
  const shown = pairsAmong(entries);
  const title = `${pairs.length} ${pairs.length === 1 ? "suggestion" : "suggestions"}`;
  const command = h("code", {}, "strata suggest");
  const heading = viewHeading(title, [
    "Links that nobody declared. They are guesses, and change nothing until you accept one.",
    is_partial && [" Only the latest entries were studied. ", command, " ranks them all."],
    hiddenNote(pairs.length - shown.length),
  ]);
  if (pairs.length === 0) {
    return { title, heading, content: nothing("Nothing to suggest", "No link looks likely.") };
  }
  return { title, heading, content: shown.length > 0 ? shown.map(suggestionCard) : noEntries() };
}
