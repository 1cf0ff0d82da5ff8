// On the example and on the Ethereum proposals, the page says what the command line says.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { exampleStore, proposalStore, ROOT } from "./stores.js";
import { assertSameIds, awaitHeading, go, goBack, shownIds, visit } from "./visit.js";

const CASES = [
  {
    name: "the example",
    store: exampleStore(),
    // Found in a title, and in a body alone.
    searches: { "RETRY failed": "retry-three-times", "refunded 212": "black-friday-oversell" },
    type: "decision",
    edge: ["retry-three-times", "charges-are-idempotent"],
    days: ["2025-06-01", "2025-11-28", "2026-01-15", "2026-03-01"],
  },
  {
    name: "the Ethereum proposals",
    store: proposalStore(),
    searches: { 1559: "1559", BASE_FEE_MAX_CHANGE_DENOMINATOR: "1559" },
    type: "meta",
    edge: ["1559", "2930"],
    days: ["2017-02-10", "2020-09-01"],
    // Too many to try them all: the tangle in `shapes.test.js` covers the odd cases.
    premises: ["2929", "2718", "155", "1474", "7495", "7692", "2070", "7569", "7568", "4844"],
  },
];

for (const { name, store, searches, type, edge, days, premises } of CASES) {
  describe(name, () => {
    const address = store.view();
    /** @type {Record<string, string>[]} */
    const entries = store.json("list").entries;
    /** @param {string} id */
    const titleOf = (id) => entries.find((entry) => entry.id === id)?.title ?? "";

    test("the list, its counts and its filters are those of `list`", () =>
      visit(address, async (page) => {
        assertSameIds(await shownIds(page, ".row"), store.ids("entries", "list"));
        await page.locator(`[data-key="type:${type}"]`).click();
        await page.locator('[data-key="status:superseded"]').click();
        const buried = store.ids("entries", "list", "--type", type, "--status", "superseded");
        assertSameIds(await shownIds(page, ".row"), buried);
        const settled = store.ids("entries", "list", "--type", type, "--status", "settled");
        const count = page.locator('[data-key="status:settled"] .count');
        assert.equal(await count.textContent(), String(settled.length));

        await page.getByRole("button", { name: "Reset" }).click();
        await page.locator('[data-key="flag:review"]').click();
        assertSameIds(await shownIds(page, ".row"), store.ids("entries", "list", "--needs-review"));
      }));

    test("a search finds an entry, and an edge leads to its premise and back", () =>
      visit(address, async (page) => {
        for (const [query, id] of Object.entries(searches)) {
          await page.getByRole("searchbox").fill(query);
          const found = await shownIds(page, ".row");
          assert(found.includes(id) && found.length < entries.length / 4, query);
        }
        const [dependent, premise] = edge;
        await page.getByRole("searchbox").fill(dependent);
        await page.keyboard.press("Enter");
        await awaitHeading(page, titleOf(dependent));
        await page.locator(`.box[data-id="${premise}"]`).click();
        await awaitHeading(page, titleOf(premise));
        assert.deepEqual(await shownIds(page, ".box[aria-current]"), [premise]);
        await goBack(page);
        await awaitHeading(page, titleOf(dependent));
      }));

    test("the suggestions are those of `suggest`", () =>
      visit(`${address}#/suggestions`, async (page) => {
        const { premises, replacements } = store.json("suggest");
        const expected = [...premises, ...replacements].flatMap((it) => [it.entry.id, it.other.id]);
        assert.deepEqual(await shownIds(page, ".suggestion a"), expected);
      }));

    test("a neighbourhood is that of `graph`", () =>
      visit(`${address}#/entry/${edge[0]}?depth=1`, async (page) => {
        const drawn = await shownIds(page, "a.box");
        for (const fold of await page.locator(".fold").all()) {
          await fold.click();
          drawn.push(...(await shownIds(page, "dialog .row")));
          await page.keyboard.press("Escape");
        }
        assertSameIds(drawn, store.ids("nodes", "graph", edge[0], "--depth", "1"));
      }));

    test("a neighbourhood fits its window", () =>
      visit(`${address}#/entry/${edge[0]}`, async (page) => {
        const frame = await page.locator(".frame").boundingBox();
        const sheet = await page.locator(".sheet").boundingBox();
        assert(frame && sheet && sheet.height <= frame.height && sheet.width <= frame.width + 1);
      }));

    test("each clock gives what `list` gives", () =>
      visit(`${address}#/timeline`, async (page) => {
        const sizes = new Set();
        /** @param {string[]} flags */
        const compare = async (...flags) => {
          const expected = store.ids("entries", "list", ...flags);
          assertSameIds(await shownIds(page, ".holds"), expected, flags.join(" "));
          sizes.add(expected.length);
          return expected;
        };
        for (const known of days) {
          await page.locator("#known-at").fill(known);
          await compare("--known-at", known);
        }
        for (const [known, world] of days.flatMap((known) => days.map((day) => [known, day]))) {
          await page.locator("#known-at").fill(known);
          await page.locator("#as-of").fill(world);
          await compare("--as-of", world, "--known-at", known);
        }
        assert(sizes.size >= days.length, "the clocks change what holds");

        await page.getByRole("slider", { name: "World clock" }).click();
        await page.getByRole("slider", { name: "Record clock" }).press("PageUp");
        const [world, known] = [page.locator("#as-of"), page.locator("#known-at")];
        const moved = [await world.inputValue(), await known.inputValue()];
        assert(!moved.some((day) => days.includes(day)), "the sliders move the clocks");
        const holding = await compare("--as-of", moved[0], "--known-at", moved[1]);
        await page.getByRole("link", { name: "List them" }).click();
        await page.locator(".rows").waitFor();
        assertSameIds(await shownIds(page, ".row"), holding);
      }));

    test("“what if this died” is `impact`", () =>
      visit(address, async (page) => {
        let reached = 0;
        for (const id of premises ?? entries.map((entry) => entry.id)) {
          await go(page, `entry/${id}?died=yes`);
          const expected = store.ids("affected", "impact", id);
          assertSameIds(await shownIds(page, ".impact .row"), expected, id);
          reached += expected.length;
        }
        assert(reached > 10);
      }));

    test("the queue is that of `review`, with the root causes of `why`", () =>
      visit(`${address}#/review`, async (page) => {
        const queue = store.ids("flagged", "review");
        assert(queue.length > 0);
        assert.deepEqual(await shownIds(page, ".queued"), queue);
        for (const id of queue) {
          const roots = await shownIds(page, `.queued[data-id="${id}"] ol li:first-child a`);
          /** @type {{because: {premise: string}[]}[]} */
          const expected = store.json("why", id).roots;
          const premises = expected.flatMap((root) => root.because.map((cause) => cause.premise));
          assertSameIds(roots, [...new Set(premises)], id);
        }
      }));
  });
}

test("a proposal that is cited by its number is the first hit", () =>
  visit(CASES[1].store.view(), async (page) => {
    const alone = ["EIP-2929", "eip 2929", "EIP2929", "2929", "EIP–2929", "EIP‑2929", "EIP − 2929"];
    const withWords = ["EIP-2929 gas", "gas EIP–2929", '"EIP-2929" sload', "2929 sload"];
    for (const query of [...alone, ...withWords]) {
      await page.getByRole("searchbox").fill(query);
      assert.equal((await shownIds(page, ".row"))[0], "2929", query);
    }
  }));

test("each search in the manual finds something in the store that it names", async () => {
  const manual = readFileSync(join(ROOT, "docs/view.md"), "utf8");
  const rows = [
    ...manual
      .split("### Searching")[1]
      .split("###")[0]
      .matchAll(/^\| `(.+?)`.*/gm),
  ];
  assert(rows.length > 0);
  for (const [row, query] of rows) {
    const { store } = CASES[row.includes("Ethereum") ? 1 : 0];
    await visit(`${store.view()}#/entries?q=${encodeURIComponent(query)}`, async (page) => {
      assert.notDeepEqual(await shownIds(page, ".row"), [], query);
    });
  }
});

test("an entry's ledger figures are those of `ledger`", () => {
  const [store, id] = [exampleStore(), "retry-three-times"];
  for (const followed of ["yes", "yes", "no"]) {
    const { attempt } = store.json("attempt", "start", "--task", "Retry a failed charge");
    store.run("attempt", "finish", attempt, "--outcome", "1");
    store.run("attempt", "verdict", attempt, id, "--followed", followed, "--why", "Seen");
  }
  const [{ credit }] = store.json("ledger", id).entries;
  return visit(`${store.view()}#/entry/${id}`, async (page) => {
    const figures = await page.locator("h2:text('Ledger') + dl dd").allTextContents();
    const rates = ["67% of judged retrievals", "100% when followed"];
    assert.deepEqual(figures, ["3 times", ...rates, `+${credit.toFixed(2)}`]);
  });
});
