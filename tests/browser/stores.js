// Stores in a temporary folder, and the real `strata` to run on them.

import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { devNull, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const STRATA = resolve(process.env.STRATA_BIN ?? join(ROOT, "target/debug/strata"));
const TODAY = "2026-06-01";

const scratch = mkdtempSync(join(tmpdir(), "strata-browser-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

export class Store {
  today = TODAY;

  /** Keeps out the user's own mounts and Git settings. */
  #settings = {
    XDG_CONFIG_HOME: mkdtempSync(join(scratch, "config-")),
    GIT_CONFIG_GLOBAL: devNull,
    GIT_AUTHOR_NAME: "Author",
    GIT_AUTHOR_EMAIL: "author@example.test",
    GIT_COMMITTER_NAME: "Author",
    GIT_COMMITTER_EMAIL: "author@example.test",
  };

  /** @param {string} folder */
  constructor(folder) {
    this.folder = folder;
  }

  /**
   * @param {string} program
   * @param {string[]} words
   */
  #start(program, words) {
    const env = { ...process.env, STRATA, STRATA_TODAY: this.today, ...this.#settings };
    const options = { cwd: this.folder, env, maxBuffer: 2 ** 28 };
    return execFileSync(program, words, { ...options, encoding: "utf8", stdio: "pipe" });
  }

  /** @param {string[]} words */
  run(...words) {
    return this.#start(STRATA, words);
  }

  /**
   * @param {string} path
   * @param {string} text
   */
  write(path, text) {
    writeFileSync(join(this.folder, path), text);
  }

  /** @param {string} subject Commits every file on `today`, and returns the commit's hash. */
  commit(subject) {
    this.#start("git", ["init", "--quiet"]);
    this.#start("git", ["add", "--all"]);
    this.#start("git", ["commit", "--quiet", "-m", subject, `--date=${this.today}T12:00:00`]);
    return this.#start("git", ["rev-parse", "HEAD"]).trim();
  }

  /** @param {string} line A `strata` command, as it would be pasted into a shell. */
  shell(line) {
    return this.#start("sh", ["-c", line.replace(/^strata/, '"$STRATA"')]);
  }

  /** @param {string[]} words */
  json(...words) {
    return JSON.parse(this.run(...words, "--format", "json"));
  }

  /**
   * The ids in one list of a command's JSON.
   * @param {string} list
   * @param {string[]} words
   * @returns {string[]}
   */
  ids(list, ...words) {
    return this.json(...words)[list].map((/** @type {{id: string}} */ row) => row.id);
  }

  /** @param {string[]} flags Writes the page with these, and gives its address. */
  view(...flags) {
    const file = join(mkdtempSync(join(scratch, "page-")), "index.html");
    this.run("view", "--out", file, ...flags);
    return pathToFileURL(file).href;
  }
}

/** @param {string} name */
function newFolder(name) {
  const folder = join(mkdtempSync(join(scratch, "store-")), name);
  mkdirSync(join(folder, "knowledge"), { recursive: true });
  return folder;
}

export function exampleStore() {
  const folder = newFolder("shop");
  cpSync(join(ROOT, "examples/shop"), folder, { recursive: true });
  return new Store(folder);
}

export function proposalStore() {
  const folder = newFolder("eips");
  execFileSync("tar", ["-xf", join(ROOT, "../shared/data/eips.tar.xz"), "-C", folder]);
  cpSync(join(ROOT, "tests/cli/eips.toml"), join(folder, "strata.toml"));
  return new Store(folder);
}

/** @param {({id: string, body?: string} & Record<string, unknown>)[]} entries */
export function storeOf(entries) {
  const folder = newFolder("made-up");
  writeFileSync(join(folder, "strata.toml"), "format = 1\n");
  const day = "2026-01-01";
  const usual = { type: "fact", status: "settled", source: "test", valid_from: day, recorded: day };
  entries.forEach(({ body = "", ...keys }, at) => {
    const lines = Object.entries({ ...usual, ...keys }).map(
      ([key, value]) => `${key}: ${JSON.stringify(value)}\n`,
    );
    writeFileSync(join(folder, `knowledge/${at}.md`), `---\n${lines.join("")}---\n\n${body}\n`);
  });
  return new Store(folder);
}
