// Draws the view that the address names, and draws it again whenever the address changes.

import { showClocks, wireClocks } from "./axis.js";
import { shortLabel } from "./badges.js";
import { holds, readClocks } from "./clocks.js";
import { loadDetails } from "./details.js";
import { announce, field, fill, h, narrow, slot } from "./dom.js";
import { entriesView } from "./entries-view.js";
import { entryView } from "./entry-view.js";
import { facetPanel, filtered } from "./filters.js";
import { graphView } from "./graph-view.js";
import { onKey } from "./keys.js";
import { paged, rowLink } from "./list.js";
import { queuedAmong, reviewView } from "./review-view.js";
import { adjust, href, route, visit } from "./route.js";
import { search } from "./search.js";
import { entryNamed, store } from "./store.js";
import { timelineView } from "./timeline-view.js";
import { entryCount, figure } from "./words.js";

/** @type {Map<string, (entries: Entry[]) => View>} */
const TABS = new Map([
  ["entries", entriesView],
  ["graph", graphView],
  ["review", reviewView],
  ["timeline", timelineView],
]);

/** What the search and the clocks leave for this view, before the facets narrow it. */
function candidates() {
  const clocks = readClocks();
  const found = search(store.entries, route.params.get("q") ?? "");
  if (route.view === "timeline") return found;
  const current = clocks.moved ? found.filter((entry) => holds(entry, clocks)) : found;
  return route.view === "review" ? queuedAmong(current) : current;
}

/** @param {string} view */
function tab(view) {
  const waiting = view === "review" && store.queue.length > 0;
  const current = route.view === view && "page";
  const attributes = { href: href(view), "aria-current": current, "data-key": `tab:${view}` };
  return h("a", attributes, view, waiting && h("b", {}, figure(store.queue.length)));
}

/** @param {Entry[]} entries */
function resultsPanel(entries) {
  const back = h("a", { class: "back", href: href("entries") }, `← ${entryCount(entries.length)}`);
  return [
    back,
    paged(entries, (entry) => rowLink(entry, "result", shortLabel(entry)), { name: "results" }),
  ];
}

/** Where each list was left, for the way back to it. An entry always opens at its top. */
const scrolls = new Map();
let shown = { place: "", address: "" };

function draw() {
  if (!TABS.has(route.view) && route.view !== "entry") route.view = "entries";
  const focused = document.activeElement;
  scrolls.set(shown.address, scrollY);
  const query = route.params.get("q") ?? "";
  if (field("search").value !== query) field("search").value = query;
  document.body.dataset.view = route.view;
  slot("clocks").hidden = route.view !== "timeline";
  showClocks();

  const found = candidates();
  const entries = filtered(found);
  const { title, heading, content } = (TABS.get(route.view) ?? entryView)(entries);
  fill(slot("tabs"), [...TABS.keys()].map(tab));
  fill(slot("facets"), route.view !== "entry" && facetPanel(found));
  fill(slot("results"), route.view === "entry" && resultsPanel(entries));
  fill(slot("heading"), heading);
  fill(slot("content"), content);
  document.title = `${title} · ${store.name}`;
  announce(title);

  const [place, address] = [`${route.view}/${route.id}`, href(route.view, route.id)];
  if (place !== shown.place) scrollTo(0, (route.view !== "entry" && scrolls.get(address)) || 0);
  shown = { place, address };
  if (focused && !focused.isConnected) {
    // The control that was used has been rebuilt: the keyboard carries on from its successor.
    const key = CSS.escape(focused.getAttribute("data-key") ?? "");
    const successor = document.querySelector(`[data-key="${key}"]`);
    (successor instanceof HTMLElement ? successor : slot("main")).focus({ preventScroll: true });
  }
}

let drawn = Promise.resolve();

/** Draws once the texts that the view needs are read, unless another view is wanted by then. */
function render() {
  const needed = route.params.has("q") ? store.entries : [entryNamed(route.id) ?? []].flat();
  slot("main").ariaBusy = "true";
  const drawing = loadDetails(needed).then(() => {
    if (drawn !== drawing) return;
    slot("main").ariaBusy = "false";
    draw();
  });
  drawn = drawing;
}

/** @param {KeyboardEvent} event From the search box, Down goes to the first hit and Enter opens it. */
async function leaveSearch(event) {
  if (event.isComposing || !["Enter", "ArrowDown"].includes(event.key)) return;
  event.preventDefault();
  await drawn;
  const first = slot("content").querySelector("a");
  first?.focus();
  if (event.key === "Enter") first?.click();
}

function switchTheme() {
  const root = document.documentElement;
  const usual = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = (root.dataset.theme ?? usual) === "dark" ? "light" : "dark";
}

function fitScreen() {
  slot("filters").toggleAttribute("open", !narrow.matches);
  render();
}

field("search").oninput = () => {
  const changes = { q: field("search").value };
  if (route.view === "entry") visit(href("entries", "", changes));
  else adjust(changes);
};
field("search").onkeydown = leaveSearch;
field("search").onfocus = () => loadDetails(store.entries);
slot("store-name").textContent = store.name;
slot("skip").onclick = () => slot("main").focus();
slot("theme").onclick = switchTheme;
history.scrollRestoration = "manual";
narrow.onchange = fitScreen;
addEventListener("keydown", onKey);
addEventListener("route", render);
wireClocks();
fitScreen();
