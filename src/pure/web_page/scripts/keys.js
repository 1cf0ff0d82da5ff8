// The keyboard: `/` searches, and the arrows move between the links of a list or a graph.

import { field } from "./dom.js";

/** @type {Record<string, Point>} */
const HEADINGS = {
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
 * The nearest link that lies in that direction, with straight ahead preferred.
 * @param {Element} from
 * @param {Point} heading
 */
function linkToward(from, heading) {
  const here = middleOf(from);
  const links = from.closest("[data-arrows]")?.querySelectorAll("a, button:not([hidden])") ?? [];
  const ahead = [...links].flatMap((link) => {
    const { x, y } = middleOf(link);
    const forward = (x - here.x) * heading.x + (y - here.y) * heading.y;
    const aside = Math.abs((x - here.x) * heading.y + (y - here.y) * heading.x);
    return forward > 1 ? { link, cost: forward + 2 * aside } : [];
  });
  return ahead.sort((a, b) => a.cost - b.cost)[0]?.link;
}

/** @param {KeyboardEvent} event */
export function onKey(event) {
  const { key, target } = event;
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (!(target instanceof Element) || target.matches("input")) return;
  const next = key === "/" ? field("search") : key in HEADINGS && linkToward(target, HEADINGS[key]);
  if (!(next instanceof HTMLElement)) return;
  event.preventDefault();
  next.focus();
}
