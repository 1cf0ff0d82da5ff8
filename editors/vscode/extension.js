// Starts `strata lsp` and connects it to every file. All features come from the server.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

/** @returns {Promise<void>} */
async function activate() {
  const command = vscode.workspace.getConfiguration("strata").get("path", "strata");
  // Code in any language can be anchored, so no language is named.
  const options = { documentSelector: [{ scheme: "file" }] };
  client = new LanguageClient("strata", "Strata", { command, args: ["lsp"] }, options);
  await client.start();
}

/** @returns {Promise<void>} */
async function deactivate() {
  await client?.stop();
}

module.exports = { activate, deactivate };
