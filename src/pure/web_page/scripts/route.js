// All of the page's state is in its address, as `#/entry/ID?q=…&as-of=…`, so any of it can be linked.

/** @typedef {Record<string, string | string[] | null>} Changes */

/** @returns {Route} */
function readAddress() {
  const [, view = "", id = "", query] = /^#\/([^/?]*)\/?([^?]*)\??(.*)/.exec(location.hash) ?? [];
  // Unlike `decodeURIComponent`, this forgives a link that was cut short.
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

let pendingWrite = 0;

/**
 * Changes the view in place. The address follows a moment later, as browsers ration its updates.
 * @param {Changes} changes
 */
export function adjust(changes) {
  route.params = paramsWith(changes);
  const address = href(route.view, route.id, { died: route.params.get("died") });
  const from = location.hash;
  window.clearTimeout(pendingWrite);
  pendingWrite = window.setTimeout(() => {
    if (location.hash === from) history.replaceState(null, "", address);
  }, 120);
  dispatchEvent(new Event("route"));
}

/** @param {string} address Goes there now, where setting the hash would wait for an event. */
export function visit(address) {
  history.pushState(null, "", address);
  follow();
}

function follow() {
  window.clearTimeout(pendingWrite);
  Object.assign(route, readAddress());
  dispatchEvent(new Event("route"));
}

addEventListener("hashchange", follow);
