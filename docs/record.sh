#!/usr/bin/env bash
# Records docs/loop.svg, the terminal session in the README, by running the `strata` on the PATH.
#
# It needs asciinema 2 and svg-term:
#   pipx install asciinema==2.4.0
#   npm install --global svg-term-cli@2.1.1
set -euo pipefail

# Each word is a frame, so typing by words keeps the picture far smaller than typing by letters.
type_out() {
  local word
  for word in $1; do
    printf '%s ' "$word"
    sleep 0.12
  done
  printf '\n'
}

prompt() {
  printf '\033[32m$\033[0m '
}

# Shows a comment at the prompt.
say() {
  prompt
  printf '\033[35m# %s\033[0m\n' "$1"
  sleep 1.5
}

# Types a command, runs it, and leaves the viewer so many seconds to read what it printed.
run() {
  local seconds="$1" command="$2"
  prompt
  type_out "$command"
  eval "$command"
  sleep "$seconds"
}

clear_screen() {
  printf '\033[2J\033[H'
}

play() {
  say 'File an assumption, and a decision that rests on it.'
  run 1 'strata add assumption "Gateway A ignores a repeated charge" --id gateway-a --source Docs'
  run 2 'strata add decision "Retry a failed charge" --id retry --depends-on gateway-a --source Design'
  echo
  say 'The premise ends. What rests on it is flagged, and the briefing tells every agent.'
  run 2 'strata supersede gateway-a --why "We moved to Gateway B"'
  run 5 'strata brief --stdout | grep retry'

  clear_screen
  say 'The flag stays until somebody judges the entry.'
  run 6 'strata review'
  run 5 'strata review retry --holds --why "We now send an idempotency key"'
  prompt
}

record() {
  local script
  script="$(cd "$(dirname "$0")" && pwd)/$(basename "$0")"
  scratch="$(mktemp -d)"
  trap 'rm -rf "$scratch"' EXIT

  # An empty home and a fixed date keep this machine's name, mounts and clock out of the picture.
  (
    export HOME="$scratch" XDG_CONFIG_HOME="$scratch/config" STRATA_TODAY=2026-07-01
    export TERM=xterm-256color RECORDER="$script"
    unset NO_COLOR
    git config --global user.name you
    git config --global user.email you@example.com
    git init --quiet "$scratch/project"
    cd "$scratch/project"
    strata init >/dev/null
    # shellcheck disable=SC2016 # The shell that asciinema starts expands these.
    asciinema rec --quiet --cols 110 --rows 20 \
      --command 'bash "$RECORDER" --play && touch ../played' "$scratch/loop.cast"
  )

  # asciinema succeeds even where the command that it recorded did not.
  if [ ! -e "$scratch/played" ]; then
    echo "A command of the session failed. Its last output was:" >&2
    tail -n 5 "$scratch/loop.cast" >&2
    exit 1
  fi
  svg-term --in "$scratch/loop.cast" --out "$(dirname "$script")/loop.svg" --window --no-cursor --padding 12
}

if [ "${1:-}" = --play ]; then
  play
else
  record
fi
