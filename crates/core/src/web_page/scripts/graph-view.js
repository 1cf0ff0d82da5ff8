// The whole store, or what the filters leave of it, as one graph.

import { canvas } from "./canvas.js";
import { overview } from "./drawing.js";
import { segments } from "./filters.js";
import { clockNote, noEntries, viewHeading } from "./heading.js";
import { route } from "./route.js";
import { entryCount } from "./words.js";

/**
 * @param {Entry[]} entries
 * @returns {View}
 */
export function graphView(entries) {
  const edges = route.params.has("edges") ? "entities" : "";
  const drawing = overview(entries, edges === "entities");
  const drawn = drawing.boxes.length;
  const all = entryCount(entries.length);
  const title =
    drawn < entries.length ? `The ${drawn} most connected of ${all}` : `Graph of ${all}`;
  const modes = segments("edges", edges, [
    ["", "Dependencies"],
    ["entities", "Entities"],
  ]);
  return {
    title,
    heading: viewHeading(title, ["Choose an entry to see its neighbourhood.", clockNote()]),
    content: drawn > 0 ? canvas(drawing, modes) : noEntries(),
  };
}
