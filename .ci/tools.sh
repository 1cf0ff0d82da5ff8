# shellcheck shell=bash
# Where the scripts in this folder keep what they install, and how they install Debian's packages.

# Kept between runs, outside the checkout.
export STRATA_CI_TOOLS="${STRATA_CI_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/strata-ci}"
export CARGO_INCREMENTAL=0
mkdir -p "$STRATA_CI_TOOLS"

# Installs whichever of these Debian packages are missing.
apt_install() {
  dpkg --status "$@" >/dev/null 2>&1 && return
  apt-get update --quiet=2
  DEBIAN_FRONTEND=noninteractive apt-get install --quiet=2 --yes --no-install-recommends "$@"
}

# Usage: write_launcher FILE COMMAND...
# Makes FILE a program that runs COMMAND with its own arguments.
write_launcher() {
  printf '#!/usr/bin/env bash\nexec %s "$@"\n' "$(printf '%q ' "${@:2}")" >"$1"
  chmod +x "$1"
}
