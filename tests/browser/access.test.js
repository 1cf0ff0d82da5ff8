// The page can be used by keyboard, on a phone, in the dark and with a screen reader.

import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { DESKTOP, IS_FIREFOX, PHONE } from "./browser.js";
import { exampleStore } from "./stores.js";
import { awaitHeading, go, visit } from "./visit.js";

const VIEWS = ["entries", "graph", "review", "suggestions", "timeline", "entry/gateway-a?died=yes"];
const SCREENS = /** @type {const} */ ([
  ["light", DESKTOP],
  ["dark", PHONE],
]);

const address = exampleStore().view();

// axe is slow, so Firefox checks only the phone, where the layout has the least room.
for (const [colorScheme, viewport] of IS_FIREFOX ? SCREENS.slice(1) : SCREENS) {
  test(`each view fits ${viewport.width} pixels and passes axe, in ${colorScheme}`, () => {
    /** @param {import("./visit.js").Page} page */
    const check = async (page) => {
      await page.evaluate(axe.source);
      // Firefox cannot be told to prefer a theme, so the page is told which one to use.
      await page.evaluate(`document.documentElement.dataset.theme = "${colorScheme}"`);
      for (const view of [...VIEWS, "entry/retry-three-times"]) {
        await go(page, view);
        /** @type {axe.AxeResults} */
        const { violations } = await page.evaluate("axe.run({ resultTypes: ['violations'] })");
        const faults = violations.map(({ id, nodes }) => `${view}: ${id} at ${nodes[0].html}`);
        assert.deepEqual(faults, []);
        const overflow =
          "document.documentElement.scrollWidth - document.documentElement.clientWidth";
        assert.equal(await page.evaluate(overflow), 0, view);
      }
    };
    return visit(address, check, { viewport });
  });
}

test("the keyboard alone searches, opens an entry and walks the graph", () =>
  visit(address, async (page) => {
    await page.keyboard.press("/");
    await page.keyboard.type("retry-three-times");
    await page.keyboard.press("Enter");
    await awaitHeading(page, "Retry a failed charge three times");
    while ((await page.locator(".box[aria-current]:focus").count()) === 0) {
      await page.keyboard.press("Tab");
    }
    await page.keyboard.press("ArrowLeft");
    await page.keyboard.press("Enter");
    await awaitHeading(page, "Sending a charge twice bills the customer once");
    assert.equal(await page.locator(".box[aria-current]:focus").count(), 1);
  }));

test("filters and the chosen theme survive a reload", () =>
  visit(address, async (page) => {
    await page.getByRole("button", { name: /^incident/ }).click();
    await page.waitForURL(/type=incident/);
    await page.reload();
    assert.equal(await page.locator(".row").count(), 1);
    const ground = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
    const light = await ground();
    await page.getByRole("button", { name: /light and dark/ }).click();
    const dark = await ground();
    assert.notEqual(dark, light);
    await page.reload();
    assert.equal(await ground(), dark);
  }));

test("the command that is copied settles the flag", () => {
  const store = exampleStore();
  const [first] = store.ids("flagged", "review");
  /** @param {import("./visit.js").Page} page */
  const check = async (page) => {
    await page.getByRole("button", { name: "Copy" }).first().click();
    await page.getByRole("button", { name: "Copied" }).waitFor();
    // Pasting needs no permission, which the browsers would grant in different ways.
    await page.getByRole("searchbox").press("ControlOrMeta+V");
    const command = await page.getByRole("searchbox").inputValue();
    store.shell(command.replace(/--why .*/, "--why 'Checked again'"));
    assert(!store.ids("flagged", "review").includes(first));
  };
  return visit(`${store.view()}#/review`, check);
});
