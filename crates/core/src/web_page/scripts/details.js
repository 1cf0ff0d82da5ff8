// Entries' texts and records. They are most of a page, so a block is read only once it is needed.

import { slot } from "./dom.js";
import { store } from "./store.js";

/** @type {Promise<void>[]} */
const readings = [];
/** @type {Details[][]} */
const blocks = [];

/** @param {Entry} entry */
function blockOf(entry) {
  return Math.floor(entry.at / store.block);
}

/** @param {string} base64 */
function unzipped(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return new Response(new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip")));
}

/** @param {number} block */
async function readBlock(block) {
  const element = slot(`details-${block}`);
  const [text, isZipped] = [element.textContent, element.matches('[type="application/gzip"]')];
  blocks[block] = isZipped ? await unzipped(text).json() : JSON.parse(text);
}

/** @param {Entry[]} entries */
export async function loadDetails(entries) {
  const needed = [...new Set(entries.map(blockOf))];
  for (const block of needed) readings[block] ??= readBlock(block);
  await Promise.all(needed.map((block) => readings[block]));
}

/** @param {Entry} entry One that `loadDetails` has been given. */
export function detailsOf(entry) {
  return blocks[blockOf(entry)][entry.at % store.block];
}
