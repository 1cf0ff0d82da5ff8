// Stores of awkward shapes all draw, and stay readable.

import assert from "node:assert/strict";
import { test } from "node:test";
import { storeOf } from "./stores.js";
import { assertSameIds, awaitHeading, go, goBack, shownIds, visit } from "./visit.js";

/** @param {number} length */
function numbered(length) {
  return Array.from({ length }, (_, at) => `e${at}`);
}

test("an empty store, and a link to nothing, say so", () =>
  visit(storeOf([]).view(), async (page) => {
    for (const view of ["entries", "graph", "timeline", "constructor?as-of=2026-99-99"]) {
      await go(page, view);
      assert.match(await page.locator("main").innerText(), /This store is empty/);
    }
    await go(page, "review");
    await awaitHeading(page, "0 entries need review");
    await go(page, "entry/gone%E0%A4");
    await awaitHeading(page, "No such entry");
  }));

test("a cycle draws every edge", () => {
  const store = storeOf([
    { id: "a", depends_on: ["b", "a"], needs_review: true },
    { id: "b", depends_on: ["c", "a"] },
    { id: "c", depends_on: ["a"] },
  ]);
  return visit(`${store.view()}#/entry/a`, async (page) => {
    assertSameIds(await shownIds(page, ".box"), ["a", "b", "c"]);
    assert.equal(await page.locator(".picture .line").count(), 5);
    await go(page, "review");
    assert.equal(await page.locator('.queued [data-cause="stamped"]').count(), 3);
  });
});

test("a tangle of every kind of edge and status draws, and agrees with `impact`", () => {
  let seed = 7;
  /** @type {(choices: string[]) => string} */
  const pick = (choices) => {
    seed = (seed * 48271) % 2147483647;
    return choices[seed % choices.length];
  };
  const ids = numbered(24);
  const store = storeOf(
    ids.map((id, at) => ({
      id,
      status: pick(["settled", "settled", "assumed", "disproven", "superseded"]),
      valid_to: at % 4 === 0 ? pick(["2026-02-01", "2027-01-01"]) : null,
      depends_on: [pick(ids), pick(ids), ...(at % 6 === 5 ? [ids[at - 1]] : [])],
      supersedes: at % 6 === 5 ? [ids[at - 1]] : [],
      contradicts: [pick(ids)],
      about: [pick(ids)],
      relations: { uses: [pick(ids), pick(ids)] },
    })),
  );
  return visit(`${store.view()}#/graph`, async (page) => {
    for (const id of ids) {
      await go(page, `entry/${id}`);
      assert.deepEqual(await shownIds(page, ".box[aria-current]"), [id]);
      await go(page, `entry/${id}?died=yes`);
      assertSameIds(await shownIds(page, ".impact .row"), store.ids("affected", "impact", id), id);
    }
  });
});

test("a long chain of doubt shows its two ends", () => {
  const ids = numbered(300);
  const chain = ids.map((id, at) => ({ id, depends_on: [ids[at - 1] ?? "root"] }));
  const store = storeOf([{ id: "root", status: "disproven" }, ...chain]);
  return visit(`${store.view()}#/entry/e299`, async (page) => {
    assert.deepEqual(await shownIds(page, "ol.chain a"), ["root", "e0", "e1", "e297", "e298"]);
    assert.match(await page.locator("ol.chain").innerText(), /295 more steps/);
  });
});

test("the way back finds a long list as it was left", () =>
  visit(storeOf(numbered(100).map((id) => ({ id }))).view(), async (page) => {
    await page.getByRole("button", { name: "Show more (40 left)" }).click();
    const row = page.locator('.row[data-id="e90"]');
    await row.scrollIntoViewIfNeeded();
    const before = await row.boundingBox();
    await row.click();
    await awaitHeading(page, "e90");
    await goBack(page);
    assert.deepEqual(await row.boundingBox(), before);
  }));

test("a premise with 1,000 dependents stays readable, and each can be reached", () => {
  const ids = numbered(1000);
  const store = storeOf([{ id: "hub" }, ...ids.map((id) => ({ id, depends_on: ["hub"] }))]);
  return visit(`${store.view()}#/entry/hub`, async (page) => {
    const frame = await page.locator(".frame").boundingBox();
    const boxes = await page
      .locator(".box")
      .evaluateAll((all) => all.map((box) => box.getBoundingClientRect().toJSON()));
    assert.equal(boxes.length, 8);
    for (const a of boxes) {
      assert(frame && a.top >= frame.y && a.bottom <= frame.y + frame.height, "it is in view");
      assert(a.width > 160, "it is drawn at a readable size");
      const touched = boxes.filter(
        (b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom,
      );
      assert.equal(touched.length, 1, "it overlaps no other");
    }

    await page.getByRole("button", { name: "994 more" }).click();
    assertSameIds(await shownIds(page, "a.box, dialog .row"), ["hub", ...ids]);
    await page.getByRole("dialog").getByRole("searchbox").fill("e777");
    await page.getByRole("dialog").getByRole("link").click();
    await awaitHeading(page, "e777");
    await page.getByRole("dialog").waitFor({ state: "detached" });
  });
});
