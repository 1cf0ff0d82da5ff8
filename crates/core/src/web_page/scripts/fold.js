// The box that stands for entries too many to draw, and the searchable list that it opens.

import { loadDetails } from "./details.js";
import { fill, h } from "./dom.js";
import { entryList } from "./list.js";
import { search } from "./search.js";
import { entryCount, figure } from "./words.js";

/** @param {Entry[]} entries */
function openList(entries) {
  const label = `Search these ${entryCount(entries.length)}`;
  const input = h("input", { type: "search", placeholder: label, "aria-label": label });
  const found = h("div", { class: "found" }, entryList(entries));
  input.oninput = async () => {
    await loadDetails(entries);
    fill(found, entryList(search(entries, input.value)));
  };
  const dialog = h("dialog", { "aria-label": "Folded entries", closedby: "any" });
  const onclick = () => dialog.close();
  const close = h("button", { type: "button", class: "button", onclick }, "Close");
  fill(dialog, [h("div", { class: "tools" }, input, close), found]);
  dialog.onclose = () => dialog.remove();
  addEventListener("route", onclick, { once: true });
  document.body.append(dialog);
  dialog.showModal();
}

/** @param {Fold} fold */
export function foldBox({ folded }) {
  const flagged = folded.filter((entry) => entry.needs_review).length;
  return h(
    "button",
    { type: "button", class: "box fold", onclick: () => openList(folded) },
    h("strong", {}, `${figure(folded.length)} more`),
    h("span", {}, flagged > 0 ? `${figure(flagged)} to review` : "Show the list"),
  );
}
