// Why an entry needs review: the chain from each root cause down to it, and the command to run.

import { entryLink } from "./badges.js";
import { commandLine } from "./copy.js";
import { h, icon } from "./dom.js";
import { rootCauses } from "./doubt.js";
import { paged } from "./list.js";
import { byId, commands, successorsOf } from "./store.js";
import { figure } from "./words.js";

const CHAIN_ENDS = 2;

/** @param {Entry[]} between The entries between a cause and the flagged one. */
function steps(between) {
  const skipped = between.length - 2 * CHAIN_ENDS;
  if (skipped < 2) return between.map(entryLink);
  return [
    ...between.slice(0, CHAIN_ENDS).map(entryLink),
    h("span", { class: "chip plain" }, `${figure(skipped)} more steps`),
    ...between.slice(-CHAIN_ENDS).map(entryLink),
  ];
}

/** @param {{cause: Cause, path: () => Entry[]}} root */
function chain({ cause, path }) {
  const premise = byId.get(cause.premise);
  const absent = cause.premise && h("code", { class: "chip plain" }, cause.premise);
  const links = [premise ? entryLink(premise) : absent, ...steps(path().slice(0, -1))];
  const items = [...links.filter(Boolean), "this entry"].map((link, at) =>
    h("li", {}, at > 0 && icon("next"), link),
  );
  const successors =
    premise && cause.cause === "superseded" ? successorsOf(premise).slice(0, 3) : [];
  return h(
    "div",
    { class: "cause", "data-cause": cause.cause },
    h("strong", {}, cause.heading),
    items.length > 1 && h("ol", { class: "chain" }, items),
    successors.length > 0 && [
      h("span", { class: "meta" }, "and replaced by"),
      h("div", { class: "chain" }, successors.map(entryLink)),
    ],
  );
}

/** @param {Entry} entry */
export function causesOf(entry) {
  const command = commands.get(entry);
  return [paged(rootCauses(entry), chain, { size: 3 }), command && commandLine(command)];
}
