// Nothing that the reader needs is cut off or covered, at any width.

import assert from "node:assert/strict";
import { test } from "node:test";
import { DESKTOP, PHONE, SMALL_WINDOW } from "./browser.js";
import { exampleStore, storeOf } from "./stores.js";
import { go, shownIds, visit } from "./visit.js";

const LONG = "Every failed card payment in the checkout service is retried in";
const ENDLESS = `${LONG} the same way as it was before the move to the new data centre, except in`;
const TITLES = [`${LONG} Europe`, `${LONG} Asia`, `${ENDLESS} Peru`, `${ENDLESS} Chile`];

const address = storeOf([
  { id: "hub" },
  ...TITLES.map((title, at) => ({ id: `long${at}`, title, depends_on: ["hub"] })),
  ...Array.from({ length: 40 }, (_, at) => ({ id: `e${at}`, type: "decision" })),
]).view();

/** @param {Element[]} elements Runs in the page, and gives the last word of each that shows it. */
function visibleLastWords(elements) {
  return elements.map((element) => {
    const isCut =
      element.scrollHeight > element.clientHeight + 1 ||
      element.scrollWidth > element.clientWidth + 1;
    return isCut ? "(cut)" : element.textContent.split(" ").at(-1);
  });
}

/** @param {import("./visit.js").Page} page */
async function checkTitles(page) {
  for (const [view, kind] of [
    ["entry/hub", ".box"],
    ["timeline", ".span"],
  ]) {
    await go(page, view);
    const titles = page.locator(`${kind}[data-id^="long"] .title`);
    const words = await titles.evaluateAll(visibleLastWords);
    assert.deepEqual(words.toSorted(), ["Asia", "Chile", "Europe", "Peru"], view);
  }
}

/** @param {import("./visit.js").Page} page */
async function checkClocks(page) {
  await go(page, "timeline");
  for (const clock of ["as-of", "known-at"]) {
    const date = await page.locator(`#${clock}`).boundingBox();
    const labelEnd = await page.locator(`label[for="${clock}"]`).evaluate((label) => {
      const text = document.createRange();
      text.selectNodeContents(label);
      return text.getBoundingClientRect().right;
    });
    assert(date && labelEnd <= date.x, `the date of ${clock} covers its label`);
  }

  await page.locator(".span").last().focus();
  for (const key of [...Array(20).fill("Shift+Tab"), ...Array(10).fill("ArrowUp")]) {
    await page.keyboard.press(key);
    const gap = await page.evaluate(() => {
      const [row, clocks] = [document.activeElement, document.getElementById("clocks")];
      return (
        Number(row?.getBoundingClientRect().top) - Number(clocks?.getBoundingClientRect().bottom)
      );
    });
    assert(gap >= 0, `after ${key}, the focused row is ${-gap} pixels under the clocks`);
  }
}

for (const viewport of [DESKTOP, SMALL_WINDOW, PHONE]) {
  test(`at ${viewport.width} pixels, titles keep their telling word and the clocks cover nothing`, () => {
    /** @param {import("./visit.js").Page} page */
    const check = async (page) => {
      await checkTitles(page);
      await checkClocks(page);
    };
    return visit(address, check, { viewport });
  });
}

const example = exampleStore();

test("on a phone, the length of each status's band is in proportion to its count", () => {
  /** @param {import("./visit.js").Page} page */
  const check = async (page) => {
    const counts = (await page.locator(".counts b").allInnerTexts()).map(Number);
    const lengths = await page
      .locator(".bands > div")
      .evaluateAll((bands) => bands.map((band) => band.getBoundingClientRect().width));
    assert.deepEqual(counts, [28, 4, 6, 2]);
    const asCounts = lengths.map((length) => Math.round((length / lengths[0]) * counts[0]));
    assert.deepEqual(asCounts, counts);
  };
  return visit(example.view(), check, { viewport: PHONE });
});

/** @param {Element[]} boxes Runs in the page, and gives the ids of those that are not whole. */
function cutOffIds(boxes) {
  const frame = /** @type {Element} */ (boxes[0].closest(".frame")).getBoundingClientRect();
  const cut = boxes.filter((box) => {
    const { left, right, top, bottom } = box.getBoundingClientRect();
    return left < frame.left || right > frame.right || top < frame.top || bottom > frame.bottom;
  });
  return cut.map((box) => box.getAttribute("data-id"));
}

for (const viewport of [DESKTOP, SMALL_WINDOW]) {
  test(`at ${viewport.width} pixels, each entry opens with its neighbours whole`, () => {
    /** @type {{nodes: {id: string}[], edges: {from: string, to: string}[]}} */
    const { nodes, edges } = example.json("graph");
    /** @param {import("./visit.js").Page} page */
    const check = async (page) => {
      for (const { id } of nodes) {
        await go(page, `entry/${id}`);
        const near = edges.map(({ from, to }) => [from, to]).filter((ends) => ends.includes(id));
        const boxes = [id, ...near.flat()].map((each) => `.box[data-id="${each}"]`);
        assert.deepEqual(await page.locator(boxes.join()).evaluateAll(cutOffIds), [], id);
      }
    };
    return visit(example.view(), check, { viewport });
  });
}

test("a phone shows each filter that is on, and a tap turns it off", () => {
  /** @param {import("./visit.js").Page} page */
  const check = async (page) => {
    const filters = page.locator(".active-filters button:visible");
    assert.deepEqual(await filters.allInnerTexts(), ["true on: 2026-02-01", "type: fact"]);
    assert.equal((await shownIds(page, ".row")).length, 5);
    await filters.last().click();
    assert.equal((await shownIds(page, ".row")).length, 45);
  };
  return visit(`${address}#/entries?type=fact&as-of=2026-02-01`, check, { viewport: PHONE });
});
