// Why an entry needs review: each root cause, with the chain of entries down from it.

import { entryLink, linkOrId } from "./badges.js";
import { detailsOf } from "./details.js";
import { h, icon } from "./dom.js";
import { paged } from "./list.js";
import { store } from "./store.js";
import { figure } from "./words.js";

/** @param {Chain} chain */
function stepsOf({ root, through, skipped }) {
  const { premise } = store.roots[root];
  /** @type {Child[]} */
  const steps = through.map((at) => entryLink(store.entries[at]));
  if (skipped > 0) {
    const gap = h("span", { class: "chip plain" }, `${figure(skipped)} more steps`);
    steps.splice(steps.length / 2, 0, gap);
  }
  if (premise) steps.unshift(linkOrId(premise));
  return steps;
}

/**
 * @param {string} label
 * @param {Child} content
 */
function causeRow(label, content) {
  return [h("span", { class: "meta" }, label), content];
}

/** @param {Chain} chain */
function causeBlock(chain) {
  const { cause, heading, remembered, burial } = store.roots[chain.root];
  const steps = stepsOf(chain);
  const items = [...steps, "this entry"].map((step, at) =>
    h("li", {}, at > 0 && icon("next"), step),
  );
  const successors = (burial?.replaced_by ?? []).map(linkOrId);
  return h(
    "div",
    { class: "cause", "data-cause": cause },
    h("strong", {}, heading),
    steps.length > 0 && h("ol", { class: "chain" }, items),
    remembered && causeRow("Not judged since", h("p", {}, remembered)),
    burial?.why && causeRow("Reason", h("p", { class: "reason" }, burial.why)),
    successors.length > 0 &&
      causeRow("Replaced by", h("div", { class: "chain successors" }, successors)),
  );
}

/** @param {Entry} entry */
export function causesOf(entry) {
  const { because } = detailsOf(entry);
  if (!because) return null;
  const command = h("code", {}, "strata why");
  return [
    paged(because.chains, causeBlock, { size: 3, name: `causes:${entry.id}` }),
    because.is_cut &&
      h("p", { class: "meta" }, "There may be more causes. ", command, " lists all."),
  ];
}
