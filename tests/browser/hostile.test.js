// Whatever an entry says stays text, in the page, in DOT and in Mermaid.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { IS_FIREFOX } from "./browser.js";
import { hostileStore, TITLES } from "./hostile.js";
import { exampleStore, proposalStore, ROOT, storeOf } from "./stores.js";
import { go, shownIds, visit } from "./visit.js";

const MERMAID = join(ROOT, "tests/browser/node_modules/mermaid/dist/mermaid.min.js");

/** @type {[import("./stores.js").Store, string[]][]} */
const GRAPHS = [
  [hostileStore(), []],
  [exampleStore(), []],
  [storeOf([]), []],
  [proposalStore(), ["7569", "--depth", "1"]],
];

const ONCE = { skip: IS_FIREFOX && "it does not test the page, so one run is enough" };

/** @param {string} text Both tools wrap lines where they like. */
function unspaced(text) {
  return text.replace(/\s/g, "");
}

/**
 * @param {{labels: string[], edges: number}} drawn
 * @param {{nodes: {id: string, title: string}[], edges: unknown[]}} graph
 */
function assertDrawn(drawn, graph) {
  assert.deepEqual([drawn.labels.length, drawn.edges], [graph.nodes.length, graph.edges.length]);
  for (const { id, title } of graph.nodes) {
    const wanted = unspaced(title + id);
    const isDrawn = drawn.labels.some((label) => unspaced(label).startsWith(wanted));
    assert(isDrawn, `${title} is not among ${drawn.labels.join("\n")}`);
  }
}

test("the page shows markup as text, and asks for nothing", async (t) => {
  let connections = 0;
  const server = createServer((_, response) => response.end()).listen(0, "127.0.0.1");
  server.on("connection", () => connections++);
  t.after(() => server.close());
  await once(server, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const remote = `http://127.0.0.1:${port}/`;
  const store = hostileStore(`![a](${remote}) [b](javascript:stop()) <javascript:stop()>
    \n<img src="${remote}"><link rel="stylesheet" href="${remote}">\n\n| a |\n|:-:|\n| b |`);

  /** @param {import("./visit.js").Page} page */
  const check = async (page) => {
    const foreign = page.locator("#injected, img, body link, a:not([href^='#/'], [href^=http])");
    for (const { id, title } of store.json("list").entries) {
      await go(page, `entry/${encodeURIComponent(id)}`);
      assert.equal(await page.locator("h1").textContent(), title);
      assert.equal(await page.locator(".box[aria-current] .title").textContent(), title);
      assert.equal(await page.locator(".log p").textContent(), title);
      assert.match(await page.locator(".prose").innerText(), /<img src=/);
      assert.equal(await foreign.count(), 0);
    }
    for (const view of [
      "graph",
      "graph?edges=entities",
      "review",
      "suggestions",
      "timeline",
      "entries",
    ]) {
      await go(page, view);
      assert.equal(await foreign.count(), 0);
    }
    assert.equal((await shownIds(page, ".row")).length, TITLES.length);
  };
  await visit(store.view(), check, { offline: false });
  assert.equal(connections, 0);
});

test("Graphviz draws every title as it was typed", ONCE, () => {
  for (const [store, words] of GRAPHS) {
    const input = store.run("graph", ...words, "--format", "dot");
    /** @type {{objects?: {_ldraw_: {text?: string}[]}[], edges?: unknown[]}} */
    const { objects = [], edges = [] } = JSON.parse(
      `${execFileSync("dot", ["-Tjson"], { input })}`,
    );
    const labels = objects.map((node) => node._ldraw_.map((step) => step.text).join(""));
    assertDrawn({ labels, edges: edges.length }, store.json("graph", ...words));
  }
});

test("Mermaid parses and draws every title as it was typed", ONCE, () =>
  visit("about:blank", async (page) => {
    await page.addScriptTag({ path: MERMAID });
    for (const [store, words] of GRAPHS) {
      const text = store.run("graph", ...words, "--format", "mermaid");
      const drawn = await page.evaluate(async (text) => {
        /** @type {import("mermaid").Mermaid} */
        const mermaid = Reflect.get(window, "mermaid");
        await mermaid.parse(text);
        document.body.innerHTML = (await mermaid.render("graph", text)).svg;
        const labels = [...document.querySelectorAll(".node")].map((node) => node.textContent);
        return { labels, edges: document.querySelectorAll(".flowchart-link").length };
      }, text);
      assertDrawn(drawn, store.json("graph", ...words));
    }
  }),
);
