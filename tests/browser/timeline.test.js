// The timeline's axis and its two clocks.

import assert from "node:assert/strict";
import { test } from "node:test";
import { DESKTOP, PHONE, SMALL_WINDOW } from "./browser.js";
import { exampleStore, storeOf } from "./stores.js";
import { go, settled, shownIds, visit } from "./visit.js";

const address = exampleStore().view();

for (const viewport of [DESKTOP, SMALL_WINDOW, PHONE]) {
  test(`at ${viewport.width} pixels, the sliders stay under the pointer`, () => {
    /** @param {import("./visit.js").Page} page */
    const check = async (page) => {
      for (const name of ["World clock", "Record clock"]) {
        const slider = page.getByRole("slider", { name });
        const before = await slider.boundingBox();
        assert(before);
        for (const share of [0.05, 0.6]) {
          const day = await slider.inputValue();
          await page.mouse.click(before.x + share * before.width, before.y + before.height / 2);
          await settled(page);
          assert.notEqual(await slider.inputValue(), day, name);
          assert.deepEqual(await slider.boundingBox(), before, name);
        }
      }
    };
    return visit(`${address}#/timeline`, check, { viewport });
  });
}

test("the axis reaches starts and ends in the future, but is not stretched to “never”", () => {
  const store = storeOf([
    { id: "later", valid_from: "2028-01-01" },
    { id: "lease", valid_to: "2029-06-01" },
    { id: "forever", valid_to: "9999-12-31" },
  ]);
  return visit(`${store.view()}#/timeline`, async (page) => {
    assert.deepEqual(await shownIds(page, ".span:not(:has(.open))"), ["lease"]);
    await page.getByRole("slider", { name: "World clock" }).press("End");
    assert.deepEqual(await shownIds(page, ".holds"), ["forever", "later"]);
    assert.match(await page.locator("#as-of").inputValue(), /^2029-0[67]/);
  });
});

test("a day that does not exist is ignored, and the page says so", () =>
  visit(address, async (page) => {
    const all = await shownIds(page, ".row");
    for (const clock of ["as-of", "known-at"]) {
      for (const day of ["2026-02-31", "2025-02-29", "2026-04-31", "soon"]) {
        await go(page, `timeline?${clock}=${day}`);
        assert.match(await page.locator("#heading").innerText(), /On 2026-06-01, as known on/);
        assert.match(await page.locator(".ignored").innerText(), new RegExp(`no day “${day}”`));
        await go(page, `entries?${clock}=${day}`);
        assert.deepEqual(await shownIds(page, ".row"), all);
        assert.equal(await page.locator(".active-filters").count(), 0);
      }
      await go(page, `timeline?${clock}=2024-02-29`);
      assert.equal(await page.locator(`#${clock}`).inputValue(), "2024-02-29");
      assert.equal(await page.locator(".ignored").count(), 0);
    }
  }));
