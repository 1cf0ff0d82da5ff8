// Copying a command or a link.

import { announce, h, icon } from "./dom.js";

/**
 * @param {string} label
 * @param {string} text
 */
export function copyButton(label, text) {
  const words = h("span", {}, label);
  const button = h("button", { type: "button", class: "button copy" }, icon("copy"), words);
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      // A page served over plain HTTP has no clipboard.
      prompt("Copy this:", text);
      return;
    }
    announce("Copied");
    words.textContent = "Copied";
    setTimeout(() => words.replaceChildren(label), 1500);
  };
  return button;
}

/**
 * @param {string} purpose When or why to run it.
 * @param {string} command
 */
export function commandLine(purpose, command) {
  return h(
    "div",
    { class: "command" },
    h("span", { class: "meta" }, purpose),
    h("code", {}, command),
    copyButton("Copy", command),
  );
}
