// Searching, linking, and finding the way back.

import assert from "node:assert/strict";
import { test } from "node:test";
import { storeOf } from "./stores.js";
import { awaitHeading, go, goBack, settled, shownIds, visit } from "./visit.js";

const dependents = Array.from({ length: 100 }, (_, at) => ({ id: `e${at}`, depends_on: ["hub"] }));
const store = storeOf([
  { id: "new", title: "Payments go through Gateway B", recorded: "2026-03-01" },
  { id: "old", title: "Payments go through Gateway A", body: "Fees are low, mostly." },
  { id: "rival", title: "Low margins", body: "Fees vary. Prices are high." },
  { id: "myth", title: "Caches are free" },
  { id: "was-called-this", title: "Renamed" },
  { id: "hub" },
  ...dependents,
]);
store.shell("strata disprove myth --why 'The invoice for walruses came'");
store.shell("strata amend rival --title 'Low margins here' --why 'Asked the auditor'");
store.shell("strata rename was-called-this renamed");
const address = store.view();

test("search reads reasons and logs, knows quotes and commas, and tells A from B", () =>
  visit(address, async (page) => {
    const expected = {
      walruses: ["myth"],
      auditor: ["rival"],
      "fees, low": ["old", "rival"],
      '"fees are low"': ["old"],
      "“low, mostly”": ["old"],
      '"fees are': ["old", "rival"],
      "Gateway A": ["old", "new"],
      "gateway b?": ["new"],
      "(c++": [],
    };
    for (const [query, ids] of Object.entries(expected)) {
      await page.getByRole("searchbox").fill(query);
      assert.deepEqual(await shownIds(page, ".row"), ids, query);
    }
  }));

test("a second `/` starts a new search, and Back returns to the hits", () =>
  visit(address, async (page) => {
    for (const [query, title] of [
      ["Gateway A", "Payments go through Gateway A"],
      ["walruses", "Caches are free"],
    ]) {
      await page.keyboard.press("/");
      await page.keyboard.type(query);
      await page.keyboard.press("Enter");
      await awaitHeading(page, title);
    }
    await goBack(page);
    await awaitHeading(page, "1 of 106 entries");
    assert.equal(await page.getByRole("searchbox").inputValue(), "walruses");
  }));

test("a link to an entry's former id leads to it", () =>
  visit(`${address}#/entry/was-called-this`, (page) => awaitHeading(page, "Renamed")));

test("the link that is copied keeps “What if this died”", () =>
  visit(`${address}#/entry/hub?type=fact`, async (page) => {
    await page.getByRole("button", { name: "What if this died" }).click();
    await page.getByRole("button", { name: "Copy link" }).click();
    await page.getByRole("button", { name: "Copied" }).waitFor();
    await page.getByRole("searchbox").press("ControlOrMeta+V");
    assert.equal(await page.getByRole("searchbox").inputValue(), `${address}#/entry/hub?died=yes`);
  }));

test("Back and a reload find the same row in the same place, with the focus on it", () =>
  visit(address, async (page) => {
    for (const view of ["entry/hub?died=yes", "timeline", "entries?type=fact"]) {
      await go(page, view);
      await page.locator("main .more:visible").click();
      const row = page.locator('main :is(.row, .span)[data-id="e95"]');
      await row.scrollIntoViewIfNeeded();
      const before = await row.boundingBox();
      await row.click();
      await awaitHeading(page, "e95");

      await goBack(page);
      await row.and(page.locator(":focus")).waitFor();
      assert.deepEqual(await row.boundingBox(), before, view);
      await page.reload();
      await settled(page);
      assert.deepEqual(await row.boundingBox(), before, `${view}, reloaded`);
    }
  }));
