// For `cargo bench -- view`. Given pages and a word for each, prints the median milliseconds from
// the start of loading until each has painted its list, then a search, then the first hit.

import { pathToFileURL } from "node:url";
import { DESKTOP, launch } from "./browser.js";

const RUNS = 7;

/** @param {string} word Runs within the page, so that the driver's own delays are not counted. */
function timeFirstUse(word) {
  /** @param {string} selector */
  const painted = async (selector) => {
    while (!document.querySelector(selector)) await new Promise(requestAnimationFrame);
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    return Math.round(performance.now());
  };
  const steps = async () => {
    const listed = await painted(".row");
    const input = /** @type {HTMLInputElement} */ (document.getElementById("search"));
    input.value = word;
    input.dispatchEvent(new Event("input"));
    const searched = await painted(".heading button");
    /** @type {HTMLElement} */ (document.querySelector(".row")).click();
    return [listed, searched, await painted(".box")];
  };
  const loaded = new Promise((done) => addEventListener("DOMContentLoaded", done));
  Reflect.set(window, "times", loaded.then(steps));
}

const words = process.argv.slice(2);
const pages = [0, 2].map((at) => ({
  address: pathToFileURL(words[at]).href,
  word: words[at + 1],
  /** @type {number[][]} */
  runs: [],
}));

const browser = await launch();
for (let run = 0; run <= RUNS; run++) {
  for (const { address, word, runs } of pages) {
    const page = await browser.newPage({ viewport: DESKTOP });
    await page.addInitScript(timeFirstUse, word);
    await page.goto(address);
    const times = await page.evaluate("window.times");
    if (run > 0) runs.push(times);
    await page.close();
  }
}
await browser.close();

const medians = pages.map(({ runs }) =>
  runs[0].map((_, step) => runs.map((times) => times[step]).sort((a, b) => a - b)[RUNS >> 1]),
);
console.log(JSON.stringify(medians));
