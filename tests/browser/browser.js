// Starts an installed browser: Firefox where `STRATA_BROWSER=firefox`, and otherwise Chromium.
// `FIREFOX` or `CHROMIUM` may name its program, which is otherwise looked for on the PATH.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium, firefox } from "playwright-core";

export const IS_FIREFOX = process.env.STRATA_BROWSER === "firefox";

export const DESKTOP = { width: 1440, height: 900 };
export const SMALL_WINDOW = { width: 900, height: 700 };
export const PHONE = { width: 390, height: 844 };

/**
 * @param {string} variable
 * @param {string[]} names
 */
function findProgram(variable, names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = folders.flatMap((folder) => names.map((name) => join(folder, name)));
  const program = process.env[variable] ?? candidates.find(existsSync);
  if (!program) throw new Error(`${names[0]} was not found: install it, or set ${variable}`);
  return program;
}

export function launch() {
  if (IS_FIREFOX) {
    // This channel drives an ordinary Firefox over WebDriver BiDi. Playwright is held at 1.64,
    // because later versions send a command that Firefox ESR 153 does not know.
    const executablePath = findProgram("FIREFOX", ["firefox", "firefox-esr"]);
    return firefox.launch({ channel: "moz-firefox", executablePath });
  }
  const names = ["chromium", "chromium-browser", "google-chrome"];
  return chromium.launch({ executablePath: findProgram("CHROMIUM", names) });
}
