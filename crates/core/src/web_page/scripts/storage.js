// Keeps small things over a reload. A browser may refuse storage, as it does in a sandboxed frame,
// and the page then works without it.

/** @typedef {"localStorage" | "sessionStorage"} StorageName */

/**
 * @param {StorageName} storage
 * @param {string} key
 */
export function recall(storage, key) {
  try {
    return JSON.parse(window[storage].getItem(`strata:${key}`) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {StorageName} storage
 * @param {string} key
 * @param {unknown} value
 */
export function remember(storage, key, value) {
  try {
    window[storage].setItem(`strata:${key}`, JSON.stringify(value));
  } catch {
    // The value lasts until the page is closed.
  }
}
