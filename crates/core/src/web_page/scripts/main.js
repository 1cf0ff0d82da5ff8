// Draws the view that the address names, and draws it again whenever the address changes.

import { showClocks, wireClocks } from "./axis.js";
import { shortLabel } from "./badges.js";
import { holds, readClocks } from "./clocks.js";
import { loadDetails } from "./details.js";
import { announce, field, fill, h, narrow, slot, wide } from "./dom.js";
import { entriesView } from "./entries-view.js";
import { entryView } from "./entry-view.js";
import { facetPanel, filtered, NO_FILTERS } from "./filters.js";
import { graphView } from "./graph-view.js";
import { ignoredDays } from "./heading.js";
import { onKey } from "./keys.js";
import { paged, rowLink } from "./list.js";
import { notePlace, takePlace } from "./place.js";
import { queuedAmong, reviewView } from "./review-view.js";
import { adjust, href, route, visit } from "./route.js";
import { isBlank, search } from "./search.js";
import { entryNamed, reviewQueue, store } from "./store.js";
import { suggestionsView } from "./suggestions-view.js";
import { restoreTheme, switchTheme } from "./theme.js";
import { timelineView } from "./timeline-view.js";
import { entryCount, figure } from "./words.js";

/** @type {Map<string, (entries: Entry[]) => View>} */
const TABS = new Map([
  ["entries", entriesView],
  ["graph", graphView],
  ["review", reviewView],
  ["suggestions", suggestionsView],
  ["timeline", timelineView],
]);

/** @type {Record<string, number | undefined>} */
const TAB_COUNTS = { review: reviewQueue.length, suggestions: store.suggested.pairs.length };

/** What the search and the clocks leave, best first, before the facets narrow it. */
function hits() {
  const clocks = readClocks();
  const found = search(store.entries, route.params.get("q") ?? "");
  if (route.view === "timeline" || !clocks.moved) return found;
  return found.filter((entry) => holds(entry, clocks));
}

/** @param {string} view */
function tab(view) {
  const count = TAB_COUNTS[view];
  // A tab that shows a count leads to all that it counts, whatever filters another tab had on.
  const address = href(view, "", count === undefined ? {} : NO_FILTERS);
  const current = route.view === view && "page";
  const attributes = { href: address, "aria-current": current, "data-key": `tab:${view}` };
  return h("a", attributes, view, count ? h("b", {}, figure(count)) : null);
}

/** @param {Entry[]} entries */
function resultsPanel(entries) {
  const back = h("a", { class: "back", href: href("entries") }, `← ${entryCount(entries.length)}`);
  return [
    back,
    paged(entries, (entry) => rowLink(entry, "result", shortLabel(entry)), { name: "results" }),
  ];
}

function draw() {
  if (!TABS.has(route.view) && route.view !== "entry") route.view = "entries";
  const focused = document.activeElement;
  notePlace();
  const query = route.params.get("q") ?? "";
  if (field("search").value !== query) field("search").value = query;
  document.body.dataset.view = route.view;
  slot("clocks").hidden = route.view !== "timeline";
  showClocks();

  const found = route.view === "review" ? queuedAmong(hits()) : hits();
  const entries = filtered(found);
  const { title, heading, content } = (TABS.get(route.view) ?? entryView)(entries);
  fill(slot("tabs"), [...TABS.keys()].map(tab));
  fill(slot("facets"), route.view !== "entry" && facetPanel(found));
  fill(slot("results"), route.view === "entry" && resultsPanel(entries));
  fill(slot("heading"), heading);
  fill(slot("content"), [ignoredDays(), content]);
  document.title = `${title} · ${store.name}${store.commit ? ` at ${store.commit.slice(0, 8)}` : ""}`;
  announce(title);
  takePlace(focused);
}

/** The entries whose details must be read before this view can be drawn. */
function entriesToRead() {
  if (route.params.has("q")) return store.entries;
  if (route.view === "review") return reviewQueue;
  const opened = route.view === "entry" && entryNamed(route.id);
  return opened ? [opened] : [];
}

let drawn = Promise.resolve();

/** Draws the view once its details are read, unless the reader has asked for another by then. */
function render() {
  slot("main").ariaBusy = "true";
  const drawing = loadDetails(entriesToRead()).then(() => {
    if (drawn !== drawing) return;
    slot("main").ariaBusy = "false";
    draw();
  });
  drawn = drawing;
}

/** An entry does not show which filters are on, so a search from there turns them off. */
function applySearch() {
  const q = field("search").value;
  if (route.view === "entry") visit(href("entries", "", { ...NO_FILTERS, q }));
  else adjust({ q });
}

/** @param {KeyboardEvent} event From the search box, Down goes to the best hit and Enter opens it. */
async function leaveSearch(event) {
  if (event.isComposing || !["Enter", "ArrowDown"].includes(event.key)) return;
  event.preventDefault();
  const hasQuery = !isBlank(field("search").value);
  if (hasQuery && route.view === "entry") applySearch();
  await drawn;
  // Most views draw entries in an order of their own, and may not draw the best hit at all.
  const best = hasQuery ? filtered(hits()).at(0) : undefined;
  const address = best && href("entry", best.id);
  const links = [...slot("content").querySelectorAll("a")];
  const link = links.find((each) => each.getAttribute("href") === address);
  if (event.key === "ArrowDown") {
    (link ?? links[0])?.focus();
  } else if (address) {
    (link ?? slot("main")).focus({ preventScroll: true });
    visit(address);
  }
}

function nameCommit() {
  if (!store.commit) return;
  fill(slot("commit"), [
    "This is the store as it was at commit ",
    h("code", {}, store.commit),
    ".",
  ]);
  slot("commit").hidden = false;
}

function fitScreen() {
  slot("filters").toggleAttribute("open", !narrow.matches);
  render();
}

field("search").oninput = applySearch;
field("search").onkeydown = leaveSearch;
field("search").onfocus = () => loadDetails(store.entries);
slot("store-name").textContent = store.name;
slot("skip").onclick = () => slot("main").focus();
slot("theme").onclick = switchTheme;
narrow.onchange = fitScreen;
wide.onchange = render;
addEventListener("keydown", onKey);
addEventListener("route", render);
restoreTheme();
nameCommit();
wireClocks();
fitScreen();
