// The page follows the system's light or dark theme until the reader chooses one.

import { recall, remember } from "./storage.js";

export function restoreTheme() {
  const chosen = recall("localStorage", "theme");
  if (chosen) document.documentElement.dataset.theme = chosen;
}

export function switchTheme() {
  const root = document.documentElement;
  const ofSystem = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const current = root.dataset.theme ?? ofSystem;
  root.dataset.theme = current === "dark" ? "light" : "dark";
  remember("localStorage", "theme", root.dataset.theme);
}
