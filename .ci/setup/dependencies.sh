# shellcheck shell=bash
# Checks the dependencies' licences and sources, and that each one is used.
dependencies="$STRATA_CI_TOOLS/dependencies"
if [ ! -x "$dependencies/bin/cargo-machete" ]; then
  micromamba create -y -q -p "$dependencies" -c conda-forge cargo-deny=0.19 cargo-machete=0.9
fi
"$dependencies/bin/cargo-deny" --log-level error check licenses bans sources
"$dependencies/bin/cargo-machete"
