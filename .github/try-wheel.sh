#!/usr/bin/env bash
# Usage: try-wheel.sh WHEEL
# Uses a wheel in each way that docs/install.md offers, outside the checkout. Needs uvx, pipx and pre-commit on the PATH.
set -euo pipefail

wheel=$(realpath "$1")
checkout=$(realpath "$(dirname "$0")/..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

export UV_CACHE_DIR="$scratch/uv" UV_TOOL_DIR="$scratch/uv-tools" UV_TOOL_BIN_DIR="$scratch/uv-bin"
export PIPX_HOME="$scratch/pipx" PIPX_BIN_DIR="$scratch/pipx-bin" PIPX_MAN_DIR="$scratch/pipx-man"
export PRE_COMMIT_HOME="$scratch/pre-commit"
export GIT_CONFIG_NOSYSTEM=1 GIT_CONFIG_GLOBAL="$scratch/gitconfig"
git config --global user.name tester
git config --global user.email tester@example.com
git config --global init.defaultBranch main

# These hide any compiler, and any other copy of Strata, so that only the wheel can make a trial pass.
mkdir "$scratch/hidden"
for program in cargo rustc cc strata; do
  ln -s /bin/false "$scratch/hidden/$program"
done
PATH="$scratch/hidden:$PATH"

git init --quiet "$scratch/project"
cd "$scratch/project"

echo "Trying uvx and uv."
uvx --offline --from "$wheel" strata init --no-hooks >/dev/null
uvx --offline --from "$wheel" strata add fact "The wheel runs" --id wheel-runs --source CI
uv tool install --quiet --offline "$wheel"
"$UV_TOOL_BIN_DIR/strata" lint

echo "Trying pipx."
pipx install --quiet "$wheel"
"$PIPX_BIN_DIR/strata" search wheel | grep wheel-runs

echo "Trying pre-commit, with the configuration that the manual shows."
configuration=$(sed -n '/^repos:$/,/^```$/p' "$checkout/docs/install.md" | sed '$d')
printf '%s\n' "${configuration/WHEEL/"file://$wheel"}" >.pre-commit-config.yaml
pre-commit install
git add --all
git commit --quiet --message "Start a store"

git rm --quiet knowledge/facts/wheel-runs.md
if git commit --quiet --message "Delete an entry" >"$scratch/refusal" 2>&1; then
  echo "The hook let a commit delete an entry." >&2
  exit 1
fi
grep entry-deleted "$scratch/refusal"
echo "The wheel works with uv, pipx and pre-commit."
