// Remembers where the reader was in each view, so that Back and a reload return there. The browser
// cannot do that itself, because a view is only built after its address has changed.

import { slot } from "./dom.js";
import { currentAddress, route } from "./route.js";
import { recall, remember } from "./storage.js";
import { currentFraming, framePicture } from "./viewport.js";

/** @typedef {{scrolled: number, focusKey: string | null, framing?: Framing}} Place */

const PLACES_KEY = `places:${location.pathname}`;
const stored = recall("sessionStorage", PLACES_KEY);

/** @type {Map<string, Place>} By address. */
const placesLeft = new Map(stored?.places);

/** @type {Map<string | undefined, number>} How many rows each named list has been opened to. */
export const listLengths = new Map(stored?.lengths);

let shown = { view: "", id: "", address: "" };

/** Notes the place in the view that is on the screen. Call it before that view is replaced. */
export function notePlace() {
  const focusKey = document.activeElement?.getAttribute("data-key") ?? null;
  placesLeft.set(shown.address, { scrolled: scrollY, focusKey, framing: currentFraming() });
}

/** @param {string | null | undefined} key */
function elementWithKey(key) {
  const element = key && document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  return element instanceof HTMLElement ? element : undefined;
}

/**
 * Sets the scroll position, the zoom and the keyboard's focus in a view that has just been drawn.
 * @param {Element | null} focused What had the focus before it was drawn.
 */
export function takePlace(focused) {
  const address = currentAddress();
  const isAnotherView = route.view !== shown.view || route.id !== shown.id;
  // A step in the browser's history is marked once it is drawn, which tells Back from a new link.
  const isReturn = history.state === "drawn";
  if (!isReturn) history.replaceState("drawn", "");
  shown = { view: route.view, id: route.id, address };

  // A link to an entry opens it afresh. A link to any other view finds it as it was left.
  const place = isReturn || route.view !== "entry" ? placesLeft.get(address) : undefined;
  framePicture(place?.framing);

  /** @type {HTMLElement | undefined} */
  let target;
  if (isAnotherView) {
    scrollTo(0, place?.scrolled ?? 0);
    if (isReturn) target = elementWithKey(place?.focusKey);
  }
  // Drawing replaces every control, so the focus goes on to the new copy of the one that had it.
  if (focused && !focused.isConnected) {
    target ??= elementWithKey(focused.getAttribute("data-key")) ?? slot("main");
  }
  target?.focus({ preventScroll: true });
}

history.scrollRestoration = "manual";
addEventListener("pagehide", () => {
  notePlace();
  remember("sessionStorage", PLACES_KEY, { places: [...placesLeft], lengths: [...listLengths] });
});
