// Numbers and nouns as they read in a sentence.

/** @param {number} number */
export function figure(number) {
  return String(number).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** @param {number} number */
export function entryCount(number) {
  return `${figure(number)} ${number === 1 ? "entry" : "entries"}`;
}

/**
 * "1 entry holds", "2 entries hold".
 * @param {number} number
 * @param {string} verb
 */
export function entriesThat(number, verb) {
  return `${entryCount(number)} ${verb}${number === 1 ? "s" : ""}`;
}
