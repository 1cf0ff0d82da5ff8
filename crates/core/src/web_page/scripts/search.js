// Finds the entries that hold every word of a query, and puts the one that it names first.

import { detailsOf } from "./details.js";

/** @type {Record<string, string>} */
const ENTITIES = { "&lt;": "<", "&gt;": ">", "&quot;": '"', "&amp;": "&" };
/** The signs after a word count, so that C, C# and C++ differ. */
const WORD = /[\p{L}\p{M}\p{N}]+[+#]*/gu;
const QUOTED = /["“„]([^"“”„]+)["”“]/g;
/** A number, after any word that may name its series. Any dash, space or sign may part the two. */
const NUMBERED = /(?<![a-z\d])(?:([a-z]+)([^\p{L}\p{N}]*))?(\d+)(?![a-z\d])/gu;
const NUMBERED_ID = /^(?:([a-z]+)[_-]?)?(\d+)(?![a-z\d])/i;

/** How well an entry answers a query, best first. */
const Rank = {
  isItsName: 0,
  isItsNumber: 1,
  phraseInTitle: 2,
  wholeWordsInTitle: 3,
  lettersInTitle: 4,
  mayBeItsNumber: 5,
  phraseInText: 6,
  lettersInText: 7,
};

const NO_MATCH = Infinity;

/** @type {string[]} */
const headlines = [];
/** @type {string[]} */
const fullTexts = [];

/** @param {string} text Returned in lower case and without accents. */
function plain(text) {
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();
}

/**
 * @param {string} text
 * @returns {string[]}
 */
function wordsOf(text) {
  return plain(text).match(WORD) ?? [];
}

/** @param {Entry} entry */
function headlineOf(entry) {
  headlines[entry.at] ??= plain(`${entry.id}\n${entry.title}`);
  return headlines[entry.at];
}

/** @param {Entry} entry Its id, title, body, facts, reasons and log. */
function fullTextOf(entry) {
  if (fullTexts[entry.at] === undefined) {
    const { body, facts, buried = "", log = [] } = detailsOf(entry);
    const prose = body.replace(/<[^>]*>|&\w+;/g, (markup) => ENTITIES[markup] ?? "");
    const values = facts.flatMap(([, values]) => values);
    const logged = log.map(({ by, why }) => `${by}\n${why}`);
    const parts = [entry.id, entry.title, prose, buried, ...values, ...logged];
    fullTexts[entry.at] = plain(parts.join("\n"));
  }
  return fullTexts[entry.at];
}

/**
 * @param {Entry} entry
 * @param {string} name
 */
function factOf(entry, name) {
  return detailsOf(entry).facts.find(([found]) => found === name)?.[1] ?? [];
}

/** @param {string[]} words Matched as whole words, in order, with any punctuation between them. */
function phrasePattern(words) {
  const escaped = words.map((word) => word.replaceAll("+", "\\+"));
  // Only Latin letters and digits end a word here, because some scripts put no space between words.
  return new RegExp(`(?<![a-z0-9])${escaped.join("[^\\p{L}\\p{N}]+")}(?![a-z0-9])`, "u");
}

/** @param {string} text The words and the quoted phrases that it asks for. */
function termsOf(text) {
  const quoted = [...text.matchAll(QUOTED)].map(([, phrase]) => wordsOf(phrase));
  return {
    words: wordsOf(text),
    quoted: quoted.filter((phrase) => phrase.length > 0).map(phrasePattern),
  };
}

/** @param {string} text A query in plain letters. Each number in it may cite a record. */
function citationsIn(text) {
  return [...text.matchAll(NUMBERED)].map(({ 0: whole, 1: series, 2: gap, 3: digits, index }) => {
    const [before, after] = [text.slice(0, index), text.slice(index + whole.length)];
    return {
      series,
      gap,
      number: Number(digits),
      rest: termsOf(`${before} ${after}`),
      restWithSeries: termsOf(`${before}${series ?? ""} ${after}`),
    };
  });
}

/** @param {string} typed */
function parseQuery(typed) {
  const { words, quoted } = termsOf(typed);
  return {
    // A query of signs alone, such as an emoji, is looked for as it stands.
    words: words.length > 0 ? words : [plain(typed).trim()],
    name: words.join(" "),
    wholeWords: words.map((word) => phrasePattern([word])),
    phrase: phrasePattern(words),
    quoted,
    citations: citationsIn(plain(typed)),
  };
}

/** @typedef {ReturnType<typeof parseQuery>} Query */

/**
 * @param {Entry} entry
 * @param {ReturnType<typeof termsOf>} terms
 */
function hasAll(entry, { words, quoted }) {
  return (
    words.every((word) => headlineOf(entry).includes(word) || fullTextOf(entry).includes(word)) &&
    quoted.every((phrase) => phrase.test(fullTextOf(entry)))
  );
}

/**
 * Ranks an entry that is cited as a numbered record, as "EIP-2929 gas" cites the entry 2929. It
 * must have the rest of the query, but a record seldom spells out its own number.
 * @param {Entry} entry
 * @param {Query["citations"][number]} citation
 */
function rankByNumber(entry, { series, gap, number, rest, restWithSeries }) {
  const [, ownSeries, ownNumber] = NUMBERED_ID.exec(entry.id) ?? [];
  if (Number(ownNumber) !== number || !hasAll(entry, rest)) return NO_MATCH;
  if (ownSeries) return plain(ownSeries) === series ? Rank.isItsNumber : NO_MATCH;
  if (!series) return Rank.mayBeItsNumber;
  const path = wordsOf(factOf(entry, "File").join());
  if (path.some((word) => word.startsWith(series))) return Rank.isItsNumber;

  // The path does not have the word, so it may be no series at all, as in "Gateway 2" or "UTF-8".
  if (/\s/.test(gap)) return hasAll(entry, restWithSeries) ? Rank.mayBeItsNumber : NO_MATCH;
  return gap && rest.words.length === 0 ? Rank.isItsNumber : Rank.mayBeItsNumber;
}

/**
 * @param {Entry} entry
 * @param {Query} query
 */
function rankByWords(entry, query) {
  if (!hasAll(entry, query)) return NO_MATCH;

  const headline = headlineOf(entry);
  const notInHeadline = query.words.filter((word) => !headline.includes(word));
  const names = [...(entry.former_ids ?? []), ...factOf(entry, "Aliases")];
  if (notInHeadline.length === 0) names.push(entry.id, entry.title);
  if (names.some((name) => wordsOf(name).join(" ") === query.name)) return Rank.isItsName;

  if (notInHeadline.length > 0) {
    return query.phrase.test(fullTextOf(entry)) ? Rank.phraseInText : Rank.lettersInText;
  }
  if (query.phrase.test(headline)) return Rank.phraseInTitle;
  const hasWholeWords = query.wholeWords.every((word) => word.test(headline));
  return hasWholeWords ? Rank.wholeWordsInTitle : Rank.lettersInTitle;
}

/** @param {string} typed */
export function isBlank(typed) {
  return typed.replace(/["“”„]/g, "").trim() === "";
}

/**
 * The entries that match, best first. Those that match equally well keep their order.
 * @param {Entry[]} entries Their details must be loaded, unless the query is blank.
 * @param {string} typed
 */
export function search(entries, typed) {
  if (isBlank(typed)) return entries;
  const query = parseQuery(typed);
  /** @type {Entry[][]} */
  const byRank = Object.values(Rank).map(() => []);
  for (const entry of entries) {
    let rank = rankByWords(entry, query);
    for (const citation of query.citations) rank = Math.min(rank, rankByNumber(entry, citation));
    if (rank !== NO_MATCH) byRank[rank].push(entry);
  }
  // Of two titles that hold the phrase, the shorter is more likely to be about it.
  byRank[Rank.phraseInTitle].sort((a, b) => a.title.length - b.title.length);
  return byRank.flat();
}
