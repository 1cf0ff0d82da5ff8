# shellcheck shell=bash
# Rust's standard library for another system. It is compiled once from conda-forge's copy of the source,
# because conda-forge does not have a build of each version for each target.

# Has each later `cargo --target TARGET` use that library.
use_standard_library() {
  local target=$1 version sysroot
  version=$(rustc --version | cut -d ' ' -f 2)
  sysroot="$STRATA_CI_TOOLS/rust-$version"
  if [ ! -d "$sysroot/lib/rustlib/src" ]; then
    micromamba create -y -q -p "$sysroot" --no-deps -c conda-forge "rust-src=$version"
  fi
  if [ ! -d "$sysroot/lib/rustlib/$target/lib" ]; then
    build_standard_library "$target" "$sysroot/lib/rustlib"
  fi
  local variable="CARGO_TARGET_${target//-/_}_RUSTFLAGS"
  export "${variable^^}=--sysroot=$sysroot"
}

build_standard_library() (
  target=$1 rustlib=$2
  build="$rustlib/$target/build"
  built="$build/$target/debug/deps"
  cd "$rustlib/src/rust/library" || exit
  # Its shared form is not used, and would need the system's own linker.
  sed -i 's/^crate-type = .*/crate-type = ["rlib"]/' std/Cargo.toml
  # The library is written in unstable Rust, which this lets a stable compiler read.
  export RUSTC_BOOTSTRAP=1
  RUSTFLAGS='-Z force-unstable-if-unmarked -C debug-assertions=off -C overflow-checks=off --cap-lints allow' \
    CARGO_PROFILE_DEV_DEBUG=false \
    cargo build --quiet --package sysroot --target "$target" --target-dir "$build"

  mkdir -p "$build/lib"
  cp "$built"/*.rlib "$build/lib"
  if [[ $target == *-windows-gnu ]]; then
    for object in rsbegin rsend; do
      rustc --target "$target" --emit obj -o "$build/lib/$object.o" "rtstartup/$object.rs"
    done
  fi
  # Moved into place last, so that an interrupted build is not taken for a whole one.
  mv "$build/lib" "$rustlib/$target/lib"
  rm -r "$build"
)
