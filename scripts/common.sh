# shellcheck shell=bash
# What the scripts share. It prints only to standard error, and leaves standard input alone.

root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
build=$root/build

# Installs those of the Debian packages that are missing.
install_missing() {
  if ! command -v dpkg-query >/dev/null; then
    [[ -d $build ]] || echo "This is not Debian, so install the equivalents of: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}"
} >&2 </dev/null

install_build_tools() {
  install_missing g++ cmake ninja-build pkgconf libboost-dev libcli11-dev libfmt-dev libicu-dev libz3-dev \
    libedit-dev libnauty2-dev libpugixml-dev libsqlite3-dev libtomlplusplus-dev nlohmann-json3-dev tao-pegtl-dev \
    libcsv-dev graphviz
}

# Every script compiles with the same flags, so none undoes another's work. Warnings are errors under the compiler
# that CI uses; a newer one's new warnings should not stop a user.
configure() {
  local strict=OFF
  [[ $("${CXX:-c++}" -dumpversion) != 12 ]] || strict=ON
  cmake -S "$root" -B "$build" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=Release -DSPECIMEN_WERROR="$strict" "$@"
} >&2 </dev/null

# Builds one target. The lock lets several scripts start at once.
compile() {
  flock "$build" cmake --build "$build" --parallel "$(nproc)" --target "$1"
} >&2 </dev/null
