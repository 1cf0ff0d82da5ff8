# shellcheck shell=bash
# Checks the VS Code extension, with the tools that view.sh has just installed for the browser tests.
(
  cd editors/vscode || exit
  npm ci --silent
  tools=../../tests/browser
  "$tools/node_modules/.bin/tsc"
  "$tools/node_modules/.bin/biome" check --error-on-warnings --config-path="$tools" \
    extension.js package.json tsconfig.json
)
