# A tag such as v0.2.0 drafts a release with an archive and a wheel for each system.
# Started by hand on a branch, it builds and tries them and drafts nothing.
name: Release

on:
  push:
    tags: ["v[0-9]+.*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-26, target: aarch64-apple-darwin }
          - { runner: macos-26-intel, target: x86_64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false

      - name: Read the minimum Rust version
        id: rust
        run: sed -n 's/^rust-version = "\(.*\)"/version=\1/p' Cargo.toml >> "$GITHUB_OUTPUT"

      # On Linux this builds in a container with glibc 2.28, since the program needs the C library that it was built on.
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          maturin-version: v1.17.0
          rust-toolchain: ${{ steps.rust.outputs.version }}
          target: ${{ matrix.target }}
          manylinux: "2_28"
          args: --release --out dist

      # The archive is packed from this copy, so each system is built once and both files hold the program that was tried.
      - name: Install the wheel
        run: |
          python -m pip install --no-index --target "$RUNNER_TEMP/wheel" dist/*.whl
          echo "$RUNNER_TEMP/wheel/bin" >> "$GITHUB_PATH"

      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: test "$(strata --version)" = "strata ${GITHUB_REF_NAME#v}"

      - name: Try it outside the checkout
        run: |
          cd "$(mktemp -d)"
          git init
          strata init --example
          strata add fact "The release runs" --id release-runs --source CI
          strata disprove release-runs --why "To try an edit" --by ci
          strata lint
          strata search gateway
          strata view --out store.html

      - name: Pack the archive
        run: sh .github/pack.sh "$TARGET" dist

      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist/*
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true

      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          files=(*)
          sha256sum "${files[@]}" > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes "${files[@]}" SHA256SUMS
