// The store as Strata wrote it into the page.

import { slot } from "./dom.js";

/** @type {Index} */
export const store = JSON.parse(slot("index").textContent);

/** @type {Map<string | null, Entry>} */
export const byId = new Map();

store.entries.forEach((entry, at) => {
  entry.at = at;
  entry.edges = [];
  byId.set(entry.id, entry);
});

for (const [from, to, kind, label, flagged] of store.edges) {
  const edge = {
    from: store.entries[from],
    to: store.entries[to],
    kind,
    label: label ?? undefined,
    flagged,
  };
  edge.from.edges.push(edge);
  if (from !== to) edge.to.edges.push(edge);
}

/** The entries that need review, in the order in which they can be judged. */
export const reviewQueue = store.queue.map((at) => store.entries[at]);

/** @param {string} id An id that the entry has now or had before a rename, in any letter case. */
export function entryNamed(id) {
  /** @param {string} other */
  const isSame = (other) => other.toLowerCase() === id.toLowerCase();
  return (
    byId.get(id) ??
    store.entries.find((entry) => isSame(entry.id)) ??
    store.entries.find((entry) => entry.former_ids?.some(isSame))
  );
}

/**
 * @param {Entry} entry
 * @param {EdgeKind} kind
 */
function targetsOf(entry, kind) {
  return entry.edges.filter((edge) => edge.kind === kind && edge.from === entry).map((e) => e.to);
}

/** @param {Entry} entry */
export function premisesOf(entry) {
  return targetsOf(entry, "depends_on");
}

/** @param {Entry} entry */
export function successorsOf(entry) {
  return targetsOf(entry, "superseded_by");
}

/** @param {Entry} entry */
export function dependentsOf(entry) {
  const edges = entry.edges.filter((edge) => edge.kind === "depends_on" && edge.to === entry);
  return edges.map((edge) => edge.from);
}

/**
 * The entries at the other end of its edges of one kind, whichever way they point.
 * @param {Entry} entry
 * @param {EdgeKind} kind
 */
export function linkedTo(entry, kind) {
  const edges = entry.edges.filter((edge) => edge.kind === kind);
  return edges.map((edge) => (edge.from === entry ? edge.to : edge.from));
}
