# shellcheck shell=bash
# What the project's scripts share. Sourcing it moves to the root of the checkout.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

# Where packaging/setup puts Node, Neovim, code-server and the Lua linters.
tools=${INTERLUDE_TOOLS:-$PWD/.tools}
export PATH=$tools/bin:$PATH
# Where it puts the compilers and libraries for other platforms.
export INTERLUDE_TOOLCHAINS=${INTERLUDE_TOOLCHAINS:-$PWD/.cache/toolchains}

jobs=$(getconf _NPROCESSORS_ONLN)

fail() {
  printf '%s\n' "$@" >&2
  exit 1
}

has() {
  command -v "$1" >/dev/null
}

# configure FOLDER [CMAKE OPTION...]
configure() {
  local options=("${@:2}")
  # The test of an install from git builds a second copy of the tree, which ccache makes cheap.
  if has ccache; then
    export CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR=$PWD CCACHE_NOHASHDIR=1
  fi
  if [[ ! -f $1/CMakeCache.txt ]] && has ninja; then
    options+=(-G Ninja)
  fi
  if has brew; then
    # Homebrew keeps ICU off the usual paths.
    options+=("-DICU_ROOT=$(brew --prefix icu4c)")
  fi
  cmake -B "$1" --log-level=WARNING ${options[@]+"${options[@]}"}
}

# configure_for TARGET FOLDER [CMAKE OPTION...]
configure_for() {
  [[ -f packaging/toolchains/$1.cmake ]] || fail "There is no target '$1'. See docs/platforms.md."
  configure "$2" --toolchain "$PWD/packaging/toolchains/$1.cmake" "${@:3}"
}

# program_name TARGET
program_name() {
  if [[ $1 == win32-* ]]; then echo interlude.exe; else echo interlude; fi
}

# compile FOLDER [CMAKE --build OPTION...]
compile() {
  cmake --build "$1" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$jobs}" "${@:2}"
}

# install_npm_packages FOLDER
install_npm_packages() {
  [[ $1/node_modules/.package-lock.json -nt $1/package-lock.json ]] && return
  echo "Installing the npm packages of $1/package.json into $1/node_modules"
  npm ci --prefix "$1" --no-audit --no-fund
}

# Debian's names. Of "a|b" either will do, and the first that apt knows is installed.
install_debian_packages() {
  if ! has apt-get; then
    echo "This is not Debian, so install your system's equivalents of: ${*%%|*}"
    return
  fi
  local package choices missing=() as_root=(env)
  for package in "$@"; do
    IFS='|' read -ra choices <<<"$package"
    [[ $(dpkg-query --show --showformat '${db:Status-Status};' "${choices[@]}" 2>/dev/null) =~ (^|;)installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  echo "Installing with apt-get: ${missing[*]}"
  if ((EUID != 0)); then
    has sudo || fail "That needs root, and sudo is missing. As root: apt-get install ${missing[*]%%|*}"
    as_root=(sudo env)
  fi
  # A new machine often runs its own upgrades for a while. `update` cannot be told to wait.
  local output deadline=$((SECONDS + 600))
  until output=$("${as_root[@]}" LC_ALL=C apt-get update -qq 2>&1); do
    if [[ $output != *'Could not get lock'* ]] || ((SECONDS > deadline)); then fail "$output"; fi
    echo "Waiting for another apt to finish"
    sleep 5
  done

  local choice chosen=()
  for package in "${missing[@]}"; do
    IFS='|' read -ra choices <<<"$package"
    for choice in "${choices[@]}"; do
      [[ $(LC_ALL=C apt-cache policy "$choice") != *'Candidate: '[0-9]* ]] || break
    done
    chosen+=("$choice")
  done
  "${as_root[@]}" DEBIAN_FRONTEND=noninteractive apt-get install -o DPkg::Lock::Timeout=600 \
    -qq --yes --no-install-recommends --no-remove "${chosen[@]}" ||
    fail "apt-get failed, for the reason above. Nothing was removed. To try by hand:" \
      "  sudo apt-get install ${chosen[*]}"
}

# install_conda_packages FOLDER PACKAGE...
install_conda_packages() {
  [[ -d $1/conda-meta ]] && return
  echo "Installing from conda-forge into $1: ${*:2}"
  has micromamba || fail "That needs micromamba, a single program, on PATH." \
    "Get it as the mamba project's installation guide says, and run this again."
  micromamba create --yes --quiet --prefix "$1" --channel conda-forge "${@:2}"
}
