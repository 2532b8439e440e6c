# Shared by the scripts beside it: moves to the project's root and puts the programs of .deps on the PATH.
# shellcheck shell=bash
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
export PATH="$PWD/.deps/bin:$PATH"

cores=$(nproc)

has() { command -v "$1" >/dev/null; }

fail() {
  echo "$(basename "$0"): $*" >&2
  exit 1
}

# Prints the command for version 14 of clang-format or clang-tidy. Other versions give other verdicts.
linter() {
  local name
  for name in "$1-14" "$1"; do
    if has "$name" && [[ $("$name" --version) == *"version 14."* ]]; then
      echo "$name"
      return
    fi
  done
  return 1
}

# Configures ./build with the given options. A folder that exists keeps its generator.
configure() {
  local generator=()
  [[ -f build/CMakeCache.txt ]] || generator=(-G Ninja)
  cmake -B build --log-level=WARNING "${generator[@]}" "$@"
}
