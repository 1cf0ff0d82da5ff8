# The browser tests' tools, and the checks of the page's JavaScript and CSS.
apt_install chromium firefox-esr graphviz fonts-liberation
command -v npm >/dev/null || apt_install nodejs npm
(
  cd tests/browser || exit
  npm ci --silent
  npm run --silent check
  # The vendored library is the pinned release, byte for byte.
  cmp node_modules/@dagrejs/dagre/dist/dagre.min.js ../../crates/core/src/web_page/vendor/dagre/dagre.min.js
)
