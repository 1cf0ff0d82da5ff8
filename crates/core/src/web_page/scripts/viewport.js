// A window on a picture. It scrolls like any other, so touch, wheel and keys need no code.

import { h, styled } from "./dom.js";

/** A picture is fitted only as far as its text stays readable; the rest is scrolled to. */
const READABLE = 0.8;
/** It starts this much smaller still, if that keeps a box from being cut off. */
export const LEGIBLE = 0.7;
const ZOOM_STEP = 1.25;

/** @type {{frame: HTMLElement, read: () => Framing, open: (left?: Framing) => void} | undefined} */
let latest;

/** How the picture on the screen is zoomed and scrolled, if there is one. */
export function currentFraming() {
  return latest?.frame.isConnected ? latest.read() : undefined;
}

/**
 * Zooms and scrolls the picture that has just been put on the screen, if there is one.
 * @param {Framing} [left] How the reader left it.
 */
export function framePicture(left) {
  if (latest?.frame.isConnected) latest.open(left);
}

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
 * @param {Opening} opening What to show first where not all of it fits.
 */
export function viewport(picture, extent, opening) {
  const sheet = h("div", { class: "sheet" }, picture);
  const frame = h("div", { class: "frame", "data-arrows": true }, sheet);
  styled(frame, { "--width": `${extent.x}px`, "--height": `${extent.y}px` });
  styled(frame, { "--opening-height": `${opening.size.y * READABLE}px` });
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
  const sizes = () => [extent.x, extent.y, frame.offsetWidth].join();

  /** @param {Framing} [left] */
  const open = (left) => {
    const toFitOpening = frame.offsetWidth / opening.size.x;
    if (left?.sizes === sizes()) {
      zoom(left.scale);
      frame.scrollTo(left.scrolled.x, left.scrolled.y);
    } else if (fitted() >= LEGIBLE) {
      zoom(fitted());
    } else if (toFitOpening >= LEGIBLE) {
      zoom(Math.min(toFitOpening, READABLE), opening.middle);
    } else {
      zoom(READABLE, { x: opening.focus.x, y: opening.middle.y });
    }
  };
  const scrolled = () => ({ x: frame.scrollLeft, y: frame.scrollTop });
  latest = { frame, open, read: () => ({ sizes: sizes(), scale, scrolled: scrolled() }) };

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
