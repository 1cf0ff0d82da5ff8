# shellcheck shell=bash
# Git's own port to Windows, which conda-forge and Debian do not have a build of, compiled from Debian's source.

# Usage: build_git_for_windows FOLDER
# Leaves git.exe in FOLDER. It has no HTTP, translations or shell, none of which Strata asks of it.
build_git_for_windows() (
  apt_install dpkg-dev libz-mingw-w64-dev make
  build=$(mktemp -d)
  trap 'rm -rf "$build"' EXIT
  # Apt downloads as a user of its own.
  chmod a+rx "$build"
  cd "$build" || exit

  # Apt gets lists of its own, so that the system's stay as they are.
  mkdir -p sources lists/partial
  sed 's/^Types: deb$/Types: deb-src/' /etc/apt/sources.list.d/debian.sources >sources/debian.sources
  apt=(apt-get --quiet=2 -o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts="$build/sources"
    -o Dir::State::Lists="$build/lists" -o Dir::Cache="$build")
  "${apt[@]}" update
  "${apt[@]}" source git >/dev/null

  cd git-*/ || exit
  # MinGW names its headers in lower case, which on Linux matters.
  sed -i 's/^#include <.*>/\L&/' wrapper.c compat/win32/*.c
  mingw=x86_64-w64-mingw32
  make --silent --jobs "$(nproc)" git.exe uname_S=MINGW MSYSTEM=MINGW64 \
    CC="$mingw-gcc" AR="$mingw-ar" RC="$mingw-windres -O coff" CFLAGS='-O0 -w' LDFLAGS=-static \
    NO_CURL=1 NO_EXPAT=1 NO_GETTEXT=1 NO_ICONV=1 NO_OPENSSL=1 USE_LIBPCRE=
  install -D git.exe "$1/git.exe"
)
