# shellcheck shell=bash
# Neovim and the shells, for the tests of the language server and of completion.
apt_install zsh fish
export STRATA_TEST_NEOVIM="$STRATA_CI_TOOLS/neovim/bin/nvim"
if [ ! -x "$STRATA_TEST_NEOVIM" ]; then
  micromamba create -y -q -p "$STRATA_CI_TOOLS/neovim" -c conda-forge nvim=0.12.2
fi
