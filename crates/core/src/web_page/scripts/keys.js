// The keyboard: `/` searches, and the arrows move between the links of a list or a graph.

import { field } from "./dom.js";

/** @type {Record<string, Point>} */
const DIRECTIONS = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** @param {Element} element */
function middleOf(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

/**
 * The nearest link in a direction. Distance to the side counts double, so straight ahead wins.
 * @param {Element} from
 * @param {Point} direction
 */
function linkToward(from, direction) {
  const here = middleOf(from);
  const links = from.closest("[data-arrows]")?.querySelectorAll("a, button:not([hidden])") ?? [];
  const ahead = [...links].flatMap((link) => {
    const { x, y } = middleOf(link);
    const forward = (x - here.x) * direction.x + (y - here.y) * direction.y;
    const aside = Math.abs((x - here.x) * direction.y + (y - here.y) * direction.x);
    return forward > 1 ? { link, cost: forward + 2 * aside } : [];
  });
  return ahead.sort((a, b) => a.cost - b.cost)[0]?.link;
}

/** @param {KeyboardEvent} event */
export function onKey(event) {
  const { key, target } = event;
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (!(target instanceof Element) || target.matches("input:not([type=range])")) return;
  if (key === "/") {
    event.preventDefault();
    field("search").focus();
    // What is typed next replaces the last query.
    field("search").select();
    return;
  }
  const next = key in DIRECTIONS && linkToward(target, DIRECTIONS[key]);
  if (next instanceof HTMLElement) {
    event.preventDefault();
    next.focus();
  }
}
