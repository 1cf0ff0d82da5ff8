// Searching, linking, and finding the way back.

import assert from "node:assert/strict";
import { test } from "node:test";
import { exampleStore, storeOf } from "./stores.js";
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

test("Enter opens the best hit from every view, and no filter that is hidden gets in its way", () =>
  visit(exampleStore().view(), async (page) => {
    const tabs = ["entries", "graph", "review", "suggestions", "timeline"];
    const hidden = ["status=settled", "as-of=2026-05-01", "status=settled&q=Gateway+A"];
    for (const view of [...tabs, ...hidden.map((filters) => `entry/checkout?${filters}`)]) {
      await go(page, view);
      await page.keyboard.press("/");
      if (!view.includes("q=")) await page.keyboard.type("Gateway A");
      await page.keyboard.press("Enter");
      await page.locator('[data-view="entry"] h1', { hasNotText: /^Checkout$/ }).waitFor();
      assert.deepEqual(await shownIds(page, ".box[aria-current]"), ["gateway-a"], view);
    }

    // A filter that is shown still counts.
    await go(page, "graph?status=settled&q=through+Gateway");
    await page.getByRole("searchbox").press("Enter");
    await awaitHeading(page, "Checkout takes card payments through Gateway B");
  }));

test("a record's number is found among other words, but not every number is a record's", () => {
  const records = storeOf([
    {
      id: "note",
      title: "Notes",
      body: "ADR-12 and RFC-7 chose the cache.",
      recorded: "2026-03-01",
    },
    { id: "0012-storage", title: "Storage", body: "We cache pages." },
    { id: "rfc-0007", title: "Queues", body: "No cache is needed." },
    { id: "0008-logs", title: "Logs", body: "They are text." },
    { id: "encoding", title: "All text is UTF-8" },
  ]);
  return visit(records.view(), async (page) => {
    const expected = {
      "ADR-12 cache": ["0012-storage", "note"],
      "cache, adr—12": ["0012-storage", "note"],
      "ADR-12 chose": ["note"],
      "RFC 7 cache": ["rfc-0007", "note"],
      "ADR-7 needed": [],
      "UTF-8 text": ["encoding", "0008-logs"],
      "Gateway 12": [],
    };
    for (const [query, ids] of Object.entries(expected)) {
      await page.getByRole("searchbox").fill(query);
      assert.deepEqual(await shownIds(page, ".row"), ids, query);
    }
  });
});

test("a large count lists what it counts, and a second click lists all again", () =>
  visit(address, async (page) => {
    const count = page.locator("main").getByRole("button", { name: /^1\s*disproven$/ });
    await count.click();
    assert.deepEqual(await shownIds(page, ".row"), ["myth"]);
    await count.click();
    await awaitHeading(page, "106 entries");
  }));

test("Back and a reload find a graph zoomed and scrolled as it was left", () =>
  visit(exampleStore().view(), async (page) => {
    for (const view of ["graph", "entry/gateway-a"]) {
      await go(page, view);
      for (const _ of [1, 2, 3]) await page.getByRole("button", { name: "Zoom in" }).click();
      const box = page.locator('.box[data-id="retry-three-times"]');
      await box.evaluate((it) => it.scrollIntoView({ block: "center", inline: "center" }));
      const before = await box.boundingBox();
      await box.click();
      await awaitHeading(page, "Retry a failed charge three times");

      await goBack(page);
      assert.deepEqual(await box.boundingBox(), before, view);
      await page.reload();
      await settled(page);
      assert.deepEqual(await box.boundingBox(), before, `${view}, reloaded`);
    }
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
