// An entry's text, beside its sources, dates, ledger figures and log.

import { detailsOf } from "./details.js";
import { h } from "./dom.js";
import { paged } from "./list.js";

/** @param {string} text */
function linkIfAddress(text) {
  return /^https?:\/\/\S+$/i.test(text) ? h("a", { href: text }, text) : text;
}

/** @param {Details["facts"]} rows */
function factList(rows) {
  const items = rows.map(([name, values]) => [
    h("dt", {}, name),
    values.map((value) => h("dd", {}, linkIfAddress(value))),
  ]);
  return h("dl", {}, items);
}

/** @param {LogLine} line */
function logLine({ date, act, by, why }) {
  const byline = h("span", { class: "meta" }, date, by && ` · ${by}`);
  return [h("strong", {}, act), " ", byline, h("p", {}, why)];
}

/** @param {Entry} entry */
export function entryRecord(entry) {
  const { body, facts, ledger = [], log = [] } = detailsOf(entry);
  const prose = h("article", { class: "prose" });
  prose.innerHTML = body || '<p class="meta">The title says it all: this entry has no text.</p>';
  // An entry's first heading is often its title, which the page already shows.
  const opening = prose.firstElementChild;
  if (opening?.matches("h2") && opening.textContent === entry.title) opening.remove();
  for (const block of prose.querySelectorAll("pre, table")) block.setAttribute("tabindex", "0");
  const history = h("div", { class: "log" }, paged(log.toReversed(), logLine, { size: 10 }));
  return h(
    "div",
    { class: "card record" },
    prose,
    h(
      "div",
      { class: "facts" },
      factList(facts),
      ledger.length > 0 && [h("h2", {}, "Ledger"), factList(ledger)],
      log.length > 0 && [h("h2", {}, "Log"), history],
    ),
  );
}
