#!/bin/sh
# Puts `strata` on the PATH of a job's later steps, unless it is there already.
# It takes the release of the action's own version, from the repository that the action came from.
set -eu

refuse() {
  printf "::error title=strata::%s Install strata in an earlier step, and the action will use that one.\n" "$1"
  exit 2
}

if command -v strata >/dev/null; then
  echo "Using the $(strata --version) on the PATH."
  exit
fi

case "$RUNNER_OS $RUNNER_ARCH" in
  "Linux X64") target=x86_64-unknown-linux-gnu ending=tar.gz ;;
  "Linux ARM64") target=aarch64-unknown-linux-gnu ending=tar.gz ;;
  "macOS X64") target=x86_64-apple-darwin ending=tar.gz ;;
  "macOS ARM64") target=aarch64-apple-darwin ending=tar.gz ;;
  "Windows X64") target=x86_64-pc-windows-msvc ending=zip ;;
  *) refuse "No release is built for $RUNNER_OS on $RUNNER_ARCH." ;;
esac

if [ -z "$ACTION_REPOSITORY" ]; then
  refuse "An action that is used from a local folder has no release to download."
fi

version=$(sed -n 's/^version = "\(.*\)"/\1/p' "$GITHUB_ACTION_PATH/Cargo.toml")
release="$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/v$version"
name="strata-$version-$target"
archive="$name.$ending"

folder="$RUNNER_TEMP/strata"
mkdir -p "$folder"
cd "$folder"
for file in "$archive" SHA256SUMS; do
  curl --fail --silent --show-error --location --retry 3 --output "$file" "$release/$file" ||
    refuse "$release/$file could not be downloaded."
done

if [ "$RUNNER_OS" = macOS ]; then
  checksum=$(shasum -a 256 <"$archive")
else
  checksum=$(sha256sum <"$archive")
fi
grep -qxF "${checksum%% *}  $archive" SHA256SUMS || refuse "$archive does not match the release's SHA256SUMS."

if [ "$ending" = zip ]; then
  unzip -q -o "$archive"
else
  tar -xzf "$archive"
fi
printf '%s\n' "$folder/$name" >>"$GITHUB_PATH"
echo "Installed strata $version from $release."
