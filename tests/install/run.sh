#!/usr/bin/env bash
# Uses Specimen from outside the checkout: installed, packaged, and as the library of docs/library.md.
#
#   run.sh BUILD_FOLDER
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
build=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# Fails unless the command's output holds the text.
prints() {
  local output
  output=$("${@:2}")
  [[ $output == *"$1"* ]] || { printf '%s does not print "%s", but:\n%s\n' "${*:2}" "$1" "$output"; exit 1; }
}

classifies_under() {
  prints "8 classes, exhaustive" env -C "$1/share/specimen/models/bibliography" "$1/bin/specimen" classify
}

# What Bash offers for the last of these words.
bash_offers() {
  # shellcheck disable=SC2016
  bash -c 'source "$0"; compopt() { :; }; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    _specimen "$1" "${@: -1}" "${@: -2:1}"; echo "<${COMPREPLY[*]}>"' \
    prefix/share/bash-completion/completions/specimen specimen "$@"
}

# Builds and runs the manual's example in this folder, with these arguments for CMake.
example_classifies() {
  cmake -S example -B "$1" -G Ninja --log-level=WARNING "${@:2}"
  cmake --build "$1" --target example --parallel "$(nproc)" | tail -n 20
  prints $'8 classes\n' "$1/example" "$root/models/bibliography"
  [[ $("$1/example" "$root/models/bibliography" | grep -c ' Valid: ') == 8 ]]
}

cmake --install "$build" --prefix "$scratch/prefix" >/dev/null
classifies_under "$scratch/prefix"

prints "<classify>" bash_offers cla
prints "<--terms>" bash_offers classify m.use --ter
prints "<svg>" bash_offers find --format sv
prints "<>" bash_offers find --bounds ""
zsh -n prefix/share/zsh/vendor-completions/_specimen
prints "--terms" fish --no-config -c \
  'source prefix/share/fish/vendor_completions.d/specimen.fish; complete -C "specimen classify --ter"'
prints "--bidirectional" groff -man -Tascii -P-cbou prefix/share/man/man1/specimen.1
[[ -z $(groff -man -Tascii -ww -z prefix/share/man/man1/specimen.1 2>&1) ]]

cpack --config "$build/CPackConfig.cmake" -B package >/dev/null
for dependency in libz3 graphviz; do prints $dependency dpkg-deb --field package/specimen_*.deb Depends; done
dpkg-deb --extract package/specimen_*.deb unpacked
classifies_under "$scratch/unpacked/usr"

mkdir example
for pair in cpp:main.cpp cmake:CMakeLists.txt; do
  sed -n "/^\`\`\`${pair%:*}\$/,/^\`\`\`\$/{//!p}" "$root/docs/library.md" >"example/${pair#*:}"
done
example_classifies found -DCMAKE_PREFIX_PATH="$scratch/unpacked/usr" -DCMAKE_CXX_FLAGS="-Wall -Wextra -Werror"

# This builds the whole library again, so it also serves as the test with Clang.
example_classifies fetched -DCMAKE_DISABLE_FIND_PACKAGE_specimen=ON -DSPECIMEN_URL=unused \
  -DFETCHCONTENT_SOURCE_DIR_SPECIMEN="$root" -DCMAKE_CXX_COMPILER=clang++-19 -DSPECIMEN_WERROR=ON
echo "Installed, packaged and linked."
