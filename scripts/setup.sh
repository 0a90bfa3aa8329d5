# shellcheck shell=bash
# Shared by run, test and lint: installs what is missing, and builds. All its output is on stderr.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${REDFUZZ_BUILD_DIR:-$root/build}

say() { echo "redfuzz: $*" >&2; }

as_root() {
  if [[ $EUID == 0 ]]; then "$@"; else sudo "$@"; fi
}

apt_get() {
  as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 "$@" >&2 </dev/null
}

# Sets `missing` to those of the packages that are not installed, and if there are any, fetches the
# package lists, once.
find_missing() {
  missing=()
  command -v dpkg-query >/dev/null || return 0 # elsewhere, CMake names what is missing
  local package
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  if ((${#missing[@]})) && [[ -z ${lists_fetched-} ]]; then
    lists_fetched=yes
    apt_get update || say "could not update the package lists"
  fi
}

install_packages() {
  find_missing "$@"
  ((${#missing[@]})) || return 0
  say "installing ${missing[*]}"
  apt_get install -y --no-install-recommends "${missing[@]}" && return
  say "could not install them; as root, run: apt-get install ${missing[*]}"
  exit 3
}

# install_optional PURPOSE PACKAGE...: not every release of Debian and Ubuntu has them.
install_optional() {
  find_missing "${@:2}"
  ((${#missing[@]})) || return 0
  say "installing ${missing[*]}, for $1"
  apt_get install -y --no-install-recommends "${missing[@]}" || say "going on without $1"
}

install_for_building() {
  install_packages g++ cmake ninja-build libcli11-dev libfmt-dev libspdlog-dev nlohmann-json3-dev \
    librapidcheck-dev
  install_optional "reading HIP and LLVM IR" llvm-22-dev clang-22 lld-22
}

install_for_testing() {
  install_for_building
  install_packages libgtest-dev libgmock-dev libbenchmark-dev python3
  install_optional "the HIP executor" libamdhip64-dev
  install_optional "the test of the MLIR adapter" mlir-22-tools llvm-22
  install_optional "the test of the HTML report" chromium-headless-shell
}

install_for_linting() {
  install_packages git clang-format-22 clang-tidy-22 shellcheck python3-venv
}

# configure [CMAKE-OPTION...]
configure() {
  local generator=(-G Ninja)
  [[ -e $build/CMakeCache.txt ]] && generator=()
  cmake -S "$root" -B "$build" "${generator[@]}" --log-level=WARNING "$@" >&2 || exit 3
}

# A failed build exits 3, "could not check", so that no job takes it for a finding. The lock is for
# shards that start together.
build_targets() {
  flock "$build" cmake --build "$build" --parallel "$(nproc)" --target "$@" >&2 || exit 3
}
