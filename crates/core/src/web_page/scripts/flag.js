// All that `strata review` says of a flagged entry: its age and owner, its causes, what changed,
// and the command for each verdict.

import { linkOrId } from "./badges.js";
import { causesOf } from "./causes.js";
import { commandLine } from "./copy.js";
import { detailsOf } from "./details.js";
import { h } from "./dom.js";
import { paged } from "./list.js";
import { figure } from "./words.js";

/** @type {Record<string, string>} */
const VERDICT_WORDS = {
  holds: "It still holds",
  amend: "It needs other words",
  supersede: "It was true, and has ended",
  disprove: "It never was true",
  reopen: "It is true after all",
};

/** @type {Record<string, string>} By a line's first character. */
const DIFF_LINE_STYLES = { "+": "added", "-": "removed", "@": "hunk" };

/** @param {CommitNote} commit */
function inCommit({ hash, author }) {
  return ["in ", h("code", {}, hash), ` by ${author}`];
}

/** @param {FlagHistory} history */
function ageAndOwner({ since, days, owner, raised_by }) {
  const span = `${figure(days)} ${days === 1 ? "day" : "days"}`;
  const age = days === 0 ? "Flagged today" : `Flagged for ${span}, since ${since}`;
  return h(
    "p",
    { class: "meta age" },
    h("span", {}, age),
    h("span", {}, `Owner: ${owner}`),
    raised_by && h("span", {}, "Raised ", inCommit(raised_by), `: ${raised_by.subject}`),
  );
}

/** @param {string} diff */
function diffLines(diff) {
  const lines = diff.trimEnd().split(/\r?\n/);
  const styledLines = lines.map((line) =>
    h("span", { class: DIFF_LINE_STYLES[line[0]] }, `${line}\n`),
  );
  // It scrolls, so the keyboard must be able to reach it.
  return h("pre", { tabindex: 0 }, styledLines);
}

/** @param {Change} change */
function changeBlock({ of, phrase, now_at, made_by, diff, is_cut }) {
  const caption = [
    h("code", {}, of),
    ` ${phrase}`,
    made_by && [" ", inCommit(made_by)],
    now_at && [", and is now at ", h("code", {}, now_at)],
    diff === null && ". What was pinned is in no commit.",
    is_cut && ". Only the start of the change is shown.",
  ];
  return h("figure", { class: "change" }, h("figcaption", {}, caption), diff && diffLines(diff));
}

/** @param {string[]} ids A chain shows only the shortest way from its cause, so it may miss these. */
function awaitedBlock(ids) {
  return h(
    "div",
    { class: "cause awaited" },
    h("strong", {}, "It cannot hold until you judge"),
    h("div", { class: "chain" }, paged(ids, linkOrId, { size: 4 })),
  );
}

/** @param {Card["verdicts"]} verdicts */
function verdictCommands(verdicts) {
  const [holds, ...others] = verdicts.map(([verdict, command]) =>
    commandLine(VERDICT_WORDS[verdict] ?? verdict, command),
  );
  const summary = h("summary", {}, "Other verdicts");
  return [holds, others.length > 0 && h("details", { class: "others" }, summary, others)];
}

/** @param {Entry} entry */
export function flagOf(entry) {
  const { card } = detailsOf(entry);
  // A mounted entry has no card, because it is judged in its own store.
  if (!card) return causesOf(entry);
  const command = h("code", {}, "strata review");
  const advice = ["For its age, owner and diff, give its id to ", command, "."];
  return [
    card.history ? ageAndOwner(card.history) : h("p", { class: "meta age" }, h("span", {}, advice)),
    causesOf(entry),
    card.history?.changes.map(changeBlock),
    card.waits_for && awaitedBlock(card.waits_for),
    verdictCommands(card.verdicts),
  ];
}
