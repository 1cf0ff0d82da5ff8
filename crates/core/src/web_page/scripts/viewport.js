// A window on a picture. It scrolls like any other, so touch, wheel and keys need no code.

import { h, styled } from "./dom.js";

/** A picture is fitted only as far as its text stays readable; the rest is scrolled to. */
const READABLE = 0.8;
const ZOOM_STEP = 1.25;

/** @param {HTMLElement} frame */
function dragToScroll(frame) {
  frame.onpointerdown = (event) => {
    const onLink = event.target instanceof Element && event.target.closest("a, button");
    if (event.pointerType === "mouse" && !onLink) frame.setPointerCapture(event.pointerId);
  };
  frame.onpointermove = (event) => {
    if (event.pointerType !== "mouse" || !frame.hasPointerCapture(event.pointerId)) return;
    frame.scrollBy(-event.movementX, -event.movementY);
  };
}

/**
 * @param {HTMLElement} picture
 * @param {Point} extent
 * @param {Point} centre What to show first where not all of it fits.
 */
export function viewport(picture, extent, centre) {
  const sheet = h("div", { class: "sheet" }, picture);
  const frame = h("div", { class: "frame", "data-arrows": true }, sheet);
  styled(frame, { "--width": `${extent.x}px`, "--height": `${extent.y}px` });
  dragToScroll(frame);

  let scale = 1;
  const middle = () => ({
    x: (frame.scrollLeft + frame.clientWidth / 2 - sheet.offsetLeft) / scale,
    y: (frame.scrollTop + frame.clientHeight / 2 - sheet.offsetTop) / scale,
  });
  /** @param {number} to */
  const zoom = (to, { x, y } = middle()) => {
    scale = Math.min(Math.max(to, 0.1), 2);
    styled(frame, { "--scale": String(scale) });
    frame.scrollTo(x * scale - frame.clientWidth / 2, y * scale - frame.clientHeight / 2);
  };
  const fitted = () => Math.min(1, frame.offsetWidth / extent.x, frame.offsetHeight / extent.y);
  // It has a size only once the view that asked for it is on the page.
  queueMicrotask(() => zoom(Math.max(fitted(), READABLE), centre));

  /** @type {(text: string, label: string, onclick: () => void) => Child} */
  const button = (text, label, onclick) =>
    h("button", { type: "button", "aria-label": label, onclick }, text);
  const controls = h(
    "div",
    { class: "segments" },
    button("−", "Zoom out", () => zoom(scale / ZOOM_STEP)),
    button("Fit", "Fit the whole graph", () => zoom(fitted())),
    button("+", "Zoom in", () => zoom(scale * ZOOM_STEP)),
  );
  return { frame, controls };
}
