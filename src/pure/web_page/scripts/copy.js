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

/** @param {string} command */
export function commandLine(command) {
  return h("div", { class: "command" }, h("code", {}, command), copyButton("Copy", command));
}
