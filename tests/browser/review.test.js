// The page says of flags, cautions, conflicts and suggestions what the command line says.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { exampleStore, storeOf } from "./stores.js";
import { awaitHeading, go, shownIds, visit } from "./visit.js";

/**
 * @param {string} text
 * @param {string[]} parts
 */
function assertSays(text, ...parts) {
  for (const part of parts) assert(text.includes(part), `"${part}" is not in: ${text}`);
}

test("no search, clock or facet makes the queue look shorter than its badge", () =>
  visit(exampleStore().view(), async (page) => {
    for (const filter of ["q=zebra", "as-of=2001-01-01", "status=disproven"]) {
      await go(page, `timeline?${filter}`);
      await page.getByRole("link", { name: "review 3" }).click();
      await awaitHeading(page, "3 entries need review");
      assert.equal((await shownIds(page, ".queued")).length, 3, filter);

      await go(page, `review?${filter}`);
      assertSays(await page.locator("#heading").innerText(), "3 entries need", "filters hide 3");
    }
  }));

test("a card names the successor that its command attaches, with the reason, owner and age", () => {
  const store = storeOf([
    { id: "first" },
    { id: "rule", depends_on: ["first"], owner: "payments" },
  ]);
  store.today = "2026-05-01";
  store.shell("strata supersede first --id second --title Second --source a --why 'Too slow'");
  store.today = "2026-05-20";
  store.shell("strata supersede second --id third --title Third --source a --why 'Too dear'");
  store.today = "2026-06-01";
  return visit(`${store.view()}#/review`, async (page) => {
    assert.deepEqual(await shownIds(page, ".successors a"), ["third"]);
    const card = await page.locator(".queued").innerText();
    assertSays(card, "Too slow", "Owner: payments", "Flagged for 31 days, since 2026-05-01");

    /** @type {{command: string}[]} */
    const verdicts = store.json("review").flagged[0].verdicts;
    const commands = await page.locator(".command code").allTextContents();
    assert.deepEqual(
      commands,
      verdicts.map((verdict) => verdict.command),
    );
    store.shell(commands[0].replace(/--why .*/, "--why 'Checked again'"));
    assertSays(store.run("graph", "rule", "--depth", "1"), "Third");
  });
});

test("a card names every entry in doubt that would make its command fail, and no other", () => {
  const store = storeOf([
    { id: "root", status: "disproven" },
    { id: "left", depends_on: ["root"] },
    { id: "right", depends_on: ["root"] },
    { id: "shortcut", depends_on: ["root", "left"] },
    { id: "diamond", depends_on: ["left", "right"] },
    { id: "old", status: "superseded" },
    { id: "new", supersedes: ["old"], depends_on: ["root"] },
    { id: "moves", depends_on: ["old"] },
    { id: "ping", depends_on: ["pong", "right"] },
    { id: "pong", depends_on: ["ping"] },
    { id: "overdue", review_by: "2026-02-01" },
    { id: "free", depends_on: ["root", "overdue"] },
  ]);
  /** @type {Record<string, string[]>} */
  const expected = {
    shortcut: ["left"],
    diamond: ["left", "right"],
    moves: ["new"],
    ping: ["right"],
    pong: ["right"],
  };
  return visit(`${store.view()}#/review`, async (page) => {
    for (const id of store.ids("flagged", "review")) {
      const card = `.queued[data-id="${id}"]`;
      const awaited = await shownIds(page, `${card} .awaited a`);
      assert.deepEqual(awaited.toSorted(), expected[id] ?? [], id);

      const command = await page.locator(`${card} .command code`).first().innerText();
      const run = () => store.shell(command.replace(/--why .*/, "--why Checked --dry-run"));
      if (id in expected) assert.throws(run, /rests on what is in doubt/, id);
      else run();
    }
  });
});

test("a card shows the diff and its commit, dependents get a caution, and `--rev` is named", async () => {
  const store = storeOf([]);
  store.write("retry.py", "def tries():\n    return 3\n");
  store.shell("strata add fact 'Three tries' --id tries --source a --anchor retry.py");
  store.shell("strata add decision 'Wait a minute' --id wait --source a --depends-on tries");
  const before = store.commit("Retry");
  store.write("retry.py", "def tries():\n    return '<b>5'\n");
  const after = store.commit("Try harder");

  await visit(`${store.view()}#/review`, async (page) => {
    assert(await page.locator("#commit").isHidden());
    assertSays(await page.locator(".age").innerText(), after.slice(0, 8), "Author", "Try harder");
    assertSays(await page.locator(".change .removed").innerText(), "return 3");
    assertSays(await page.locator(".change .added").innerText(), "return '<b>5'");

    await go(page, "entries?flag=caution");
    assert.deepEqual(await shownIds(page, ".row"), ["wait"]);
    await go(page, "entry/wait");
    assertSays(
      await page.locator(".cautions").innerText(),
      "rests on tries, whose code has changed",
    );
    assert.deepEqual(await shownIds(page, ".cautions a"), ["tries"]);
  });
  await visit(`${store.view("--rev", "HEAD~1")}#/review`, async (page) => {
    await awaitHeading(page, "0 entries need review");
    assertSays(await page.locator("#commit").innerText(), before);
  });
});

test("a conflict with a mounted entry is shown, and none of that entry's text is", () => {
  const fleet = storeOf([
    { id: "php", title: "Kumquat servers run PHP 8" },
    { id: "base", title: "Kumquat base image" },
  ]);
  fleet.commit("Start");
  const store = storeOf([
    { id: "ours", title: "Our servers run PHP 7", contradicts: ["fleet:php"] },
  ]);
  store.run("scope", "add", "fleet", fleet.folder);
  store.shell(
    "strata add fact 'We extend fleet:php' --id image --source a --depends-on fleet:base",
  );
  store.commit("Start");
  fleet.shell("strata amend base --title 'Kumquat slim image' --why 'Kumquat is smaller'");
  assert.deepEqual(store.ids("flagged", "review"), ["image"]);

  const address = store.view();
  assert.doesNotMatch(readFileSync(new URL(address), "utf8"), /kumquat/i);
  return visit(`${address}#/entries?flag=conflict`, async (page) => {
    assert.deepEqual(await shownIds(page, ".row"), ["ours"]);
    await go(page, "entry/ours");
    assertSays(await page.locator('.notice[data-tone="conflict"]').innerText(), "fleet:php");
  });
});

test("an entry that is not true yet is nowhere marked as settled", () => {
  const store = storeOf([{ id: "later", valid_from: "2027-01-01" }]);
  return visit(store.view(), async (page) => {
    for (const view of ["entries", "graph", "timeline", "entry/later"]) {
      await go(page, view);
      assert.equal(await page.locator('[data-tone="settled"]').count(), 0, view);
      assertSays(await page.locator("#content").innerText(), "not true yet");
    }
    assertSays(await page.locator(".notice").innerText(), "from 2027-01-01");
  });
});

test("a suggestion shows its evidence, and its command makes the link", () => {
  const store = storeOf([
    { id: "charges-are-idempotent", title: "Charges are idempotent" },
    { id: "retry", title: "Retry charges", body: "This relies on [[charges-are-idempotent]]." },
  ]);
  const [{ evidence }] = store.json("suggest").premises;
  return visit(`${store.view()}#/entry/retry`, async (page) => {
    assertSays(await page.locator(".suggestion").innerText(), "probably rests on", evidence);
    await page.getByRole("link", { name: "suggestions 1" }).click();
    await awaitHeading(page, "1 suggestion");
    store.shell(await page.locator(".command code").first().innerText());
    assert.deepEqual(store.ids("affected", "impact", "charges-are-idempotent"), ["retry"]);
  });
});
