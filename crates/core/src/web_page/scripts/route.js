// All of the page's state is in its address, as `#/entry/ID?q=…&as-of=…`, so any of it can be linked.

/** @typedef {Record<string, string | string[] | null>} Changes */

/** @returns {Route} */
function readAddress() {
  const [, view = "", id = "", query] = /^#\/([^/?]*)\/?([^?]*)\??(.*)/.exec(location.hash) ?? [];
  // `decodeURIComponent` would throw on a link that was cut off in the middle of a character.
  const decoded = new URLSearchParams(`id=${id.replace(/[+&]/g, encodeURIComponent)}`).get("id");
  return { view: view || "entries", id: decoded ?? "", params: new URLSearchParams(query) };
}

export const route = readAddress();

/** @param {Changes} changes */
function paramsWith(changes) {
  const params = new URLSearchParams(route.params);
  for (const [name, values] of Object.entries(changes)) {
    params.delete(name);
    for (const value of [values].flat()) if (value) params.append(name, value);
  }
  return params;
}

/**
 * The address of a view, with the filters and clocks as they are.
 * @param {string} view
 * @param {string} id
 * @param {Changes} changes
 */
export function href(view, id = "", changes = {}) {
  const query = String(paramsWith({ died: null, ...changes }));
  return `#/${view}${id && `/${encodeURIComponent(id)}`}${query && `?${query}`}`;
}

/** The address of what is on the screen. */
export function currentAddress() {
  return href(route.view, route.id, { died: route.params.get("died") });
}

const WRITE_DELAY_MS = 120;

/** @type {{from: string, to: string} | undefined} A change that the address bar does not show yet. */
let unwritten;
let writeTimer = 0;

function writeAddress() {
  if (unwritten?.from === location.hash) history.replaceState(history.state, "", unwritten.to);
  unwritten = undefined;
}

/**
 * Changes the view without adding a step to the history. The address is written a moment later,
 * because browsers limit how often it may change, and a slider changes it many times a second.
 * @param {Changes} changes
 */
export function adjust(changes) {
  route.params = paramsWith(changes);
  unwritten = { from: location.hash, to: currentAddress() };
  window.clearTimeout(writeTimer);
  writeTimer = window.setTimeout(writeAddress, WRITE_DELAY_MS);
  dispatchEvent(new Event("route"));
}

/**
 * Goes to an address at once. Setting `location.hash` would only do so on a later event.
 * @param {string} address
 */
export function visit(address) {
  writeAddress();
  if (address !== location.hash) history.pushState(null, "", address);
  follow();
}

function follow() {
  unwritten = undefined;
  Object.assign(route, readAddress());
  dispatchEvent(new Event("route"));
}

addEventListener("hashchange", follow);
// The address must be up to date before a link leaves it, or Back would lose the last change.
addEventListener("click", writeAddress, { capture: true });
