// Opens pages for tests, and fails any test whose page logs an error or asks for anything.

import assert from "node:assert/strict";
import { after } from "node:test";
import { DESKTOP, launch } from "./browser.js";

/** @typedef {import("playwright-core").Page} Page */

const browser = await launch();
after(() => browser.close());

/** @param {Page} page */
export function settled(page) {
  return page.waitForFunction(() => !document.querySelector("[aria-busy=true]"));
}

/**
 * @param {string} address
 * @param {(page: Page) => Promise<void>} check
 * @param {import("playwright-core").BrowserContextOptions} options
 */
export async function visit(address, check, options = {}) {
  const page = await browser.newPage({ viewport: DESKTOP, offline: true, ...options });
  /** @type {string[]} */
  const complaints = [];
  page.on("console", (message) => complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(String(error.stack)));
  page.on("request", (request) => {
    if (request.url() !== address.split("#")[0]) complaints.push(`asked for ${request.url()}`);
  });
  try {
    await page.goto(address);
    await settled(page);
    await check(page);
  } finally {
    await page.close();
    assert.deepEqual(complaints, []);
  }
}

/**
 * Follows a link within the page, and waits until it is drawn.
 * @param {Page} page
 * @param {string} route
 */
export async function go(page, route) {
  await page.evaluate(async (hash) => {
    const drawn = new Promise((done) => addEventListener("hashchange", done, { once: true }));
    if (location.hash === hash) return;
    location.hash = hash;
    await drawn;
  }, `#/${route}`);
  await settled(page);
}

/**
 * Presses Back. In Firefox, `page.goBack` can wait in vain for a load that a step within one
 * document never makes.
 * @param {Page} page
 */
export async function goBack(page) {
  await page.evaluate(() => {
    history.back();
    return new Promise((done) => addEventListener("hashchange", () => done(null), { once: true }));
  });
  await settled(page);
}

/**
 * The ids of the entries that match a selector, with every list shown to its end.
 * @param {Page} page
 * @param {string} selector
 */
export async function shownIds(page, selector) {
  await settled(page);
  return page.evaluate((selector) => {
    for (;;) {
      const more = document.querySelector(":is(main, dialog) .more:not([hidden])");
      if (!(more instanceof HTMLElement)) break;
      more.click();
    }
    return [...document.querySelectorAll(selector)].map((row) => row.getAttribute("data-id") ?? "");
  }, selector);
}

/**
 * @param {string[]} shown
 * @param {string[]} expected
 * @param {string} [message]
 */
export function assertSameIds(shown, expected, message) {
  assert.deepEqual(shown.toSorted(), expected.toSorted(), message);
}

/**
 * @param {Page} page
 * @param {string} title
 */
export function awaitHeading(page, title) {
  return page.getByRole("heading", { level: 1, name: title, exact: true }).waitFor();
}
