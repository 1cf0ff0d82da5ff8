#!/bin/sh
# Usage: pack.sh TARGET FOLDER
# Packs the `strata` on the PATH, with its manual, as the release's archive for TARGET, and leaves that in FOLDER.
# action/install.sh and the binstall metadata in Cargo.toml rely on the archive's name and layout.
set -eu

target=$1
mkdir -p "$2"
out=$(cd "$2" && pwd)
checkout=$(cd "$(dirname "$0")/.." && pwd)
program=$(command -v strata)
name="strata-$(strata --version | cut -d ' ' -f 2)-$target"

scratch=$(mktemp -d)
trap 'cd / && rm -rf "$scratch"' EXIT
cd "$scratch"

mkdir -p "$name/completions"
cp -R "$checkout/LICENSE" "$checkout/README.md" "$checkout/CHANGELOG.md" "$checkout/docs" "$checkout/schemas" "$name"
strata man --out "$name/man1"
strata completions bash >"$name/completions/strata.bash"
strata completions fish >"$name/completions/strata.fish"
strata completions powershell >"$name/completions/strata.ps1"
strata completions zsh >"$name/completions/_strata"

case $target in
  *-windows-*)
    cp "$program" "$name/strata.exe"
    7z a "$out/$name.zip" "$name"
    ;;
  *)
    cp "$program" "$name/strata"
    tar -czf "$out/$name.tar.gz" "$name"
    ;;
esac
