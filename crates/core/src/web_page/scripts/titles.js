// Fits titles into a graph's boxes. The boxes grow to hold them, and a title that is still too long
// loses the words that it shares with the others, not the ones that tell it apart.

import { h, styled } from "./dom.js";

/** As `.box .title` has it in the styles. */
export const TITLE_LINE_HEIGHT = 17;
const OPENING_WORDS = 2;

/**
 * How many lines each title takes in a box of this width, as the browser lays it out.
 * @param {string[]} titles
 * @param {number} boxWidth
 */
function countLines(titles, boxWidth) {
  const samples = titles.map((title) => h("span", { class: "title" }, title));
  const ruler = styled(h("div", { class: "box ruler" }, samples), { width: `${boxWidth}px` });
  document.body.append(ruler);
  const lines = samples.map((sample) => Math.round(sample.offsetHeight / TITLE_LINE_HEIGHT));
  ruler.remove();
  return lines;
}

/** @param {string} title Split into words, each with the spaces and signs that follow it. */
function piecesOf(title) {
  /** @type {string[]} */
  const pieces = [];
  for (const { segment, isWordLike } of new Intl.Segmenter("en", { granularity: "word" }).segment(
    title,
  )) {
    if (isWordLike || pieces.length === 0) pieces.push(segment);
    else pieces[pieces.length - 1] += segment;
  }
  return pieces;
}

/**
 * Keeps a title's opening and each word at which it parts from another title. From the last such
 * word on it is kept whole, and the box cuts off what does not fit.
 * @param {string[]} words
 * @param {string[][]} allTitles
 */
function withoutSharedWords(words, allTitles) {
  const partings = allTitles.map((other) => words.findIndex((word, at) => word !== other[at]));
  const lastParting = Math.max(...partings);
  let shortened = "";
  words.forEach((word, at) => {
    const isKept = at < OPENING_WORDS || at >= lastParting - 1 || partings.includes(at);
    if (isKept) shortened += word;
    else if (!shortened.endsWith("… ")) shortened += "… ";
  });
  return shortened;
}

/**
 * The text for each entry's box, and how many lines the longest needs.
 * @param {Entry[]} entries
 * @param {number} boxWidth
 * @param {number} mostLines
 */
export function fitTitles(entries, boxWidth, mostLines) {
  const whole = entries.map((entry) => entry.title);
  const lines = countLines(whole, boxWidth);
  const longest = Math.max(...lines);
  const words = longest > mostLines ? whole.map(piecesOf) : [];

  /** @type {Map<Entry, string>} */
  const titles = new Map();
  entries.forEach((entry, at) => {
    titles.set(entry, lines[at] > mostLines ? withoutSharedWords(words[at], words) : entry.title);
  });
  return { titles, lines: Math.min(longest, mostLines) };
}
