// Finds the entries that hold every word of a query, and puts the one that it names first.

import { detailsOf } from "./details.js";

/** @type {Record<string, string>} */
const ENTITIES = { "&lt;": "<", "&gt;": ">", "&quot;": '"', "&amp;": "&" };
/** The signs after a word count, so that C, C# and C++ differ. */
const WORD = /[\p{L}\p{M}\p{N}]+[+#]*/gu;
const QUOTED = /["“„]([^"“”„]+)["”“]/g;

/** How well an entry answers a query, best first. */
const Rank = {
  isItsName: 0,
  isItsNumber: 1,
  phraseInTitle: 2,
  wholeWordsInTitle: 3,
  lettersInTitle: 4,
  phraseInText: 5,
  lettersInText: 6,
};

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

/** @param {string} typed */
function parseQuery(typed) {
  const words = wordsOf(typed);
  const quoted = [...typed.matchAll(QUOTED)].map(([, phrase]) => wordsOf(phrase));
  const [, series, separator, number] = /^\W*([a-z]+)([ _#-]*)(\d+)\W*$/.exec(plain(typed)) ?? [];
  return {
    // A query of signs alone, such as an emoji, is looked for as it stands.
    words: words.length > 0 ? words : [plain(typed).trim()],
    name: words.join(" "),
    wholeWords: words.map((word) => phrasePattern([word])),
    phrase: phrasePattern(words),
    quoted: quoted.filter((phrase) => phrase.length > 0).map(phrasePattern),
    record: number ? { series, number: Number(number), isOneWord: separator !== " " } : undefined,
  };
}

/** @typedef {ReturnType<typeof parseQuery>} Query */

/**
 * Whether the query cites the entry as a numbered record, as "EIP-2929" cites the entry 2929.
 * @param {Entry} entry
 * @param {Query} query
 */
function isCitedByNumber(entry, { record }) {
  if (!record || Number(/^\d+(?![a-z\d])/i.exec(entry.id)?.[0]) !== record.number) return false;
  // With a space, as in "Gateway 2", the word may be no series at all, so the path must have it.
  return record.isOneWord || plain(factOf(entry, "File").join()).includes(record.series);
}

/**
 * @param {Entry} entry
 * @param {Query} query
 * @returns {number | undefined} A `Rank`, or nothing where the entry does not match.
 */
function rankOf(entry, query) {
  if (isCitedByNumber(entry, query)) return Rank.isItsNumber;

  const headline = headlineOf(entry);
  const notInHeadline = query.words.filter((word) => !headline.includes(word));
  if (!notInHeadline.every((word) => fullTextOf(entry).includes(word))) return undefined;
  if (!query.quoted.every((phrase) => phrase.test(fullTextOf(entry)))) return undefined;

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

/**
 * The entries that match, best first. Those that match equally well keep their order.
 * @param {Entry[]} entries Their details must be loaded, unless the query is blank.
 * @param {string} typed
 */
export function search(entries, typed) {
  if (typed.replace(/["“”„]/g, "").trim() === "") return entries;
  const query = parseQuery(typed);
  /** @type {Entry[][]} */
  const byRank = Object.values(Rank).map(() => []);
  for (const entry of entries) {
    const rank = rankOf(entry, query);
    if (rank !== undefined) byRank[rank].push(entry);
  }
  // Of two titles that hold the phrase, the shorter is more likely to be about it.
  byRank[Rank.phraseInTitle].sort((a, b) => a.title.length - b.title.length);
  return byRank.flat();
}
