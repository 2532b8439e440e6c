#!/usr/bin/env bash
# Checks the format of all C++ and runs clang-tidy on it; checks any Python with ruff and mypy.
#
#   tools/lint.sh [--fix]      --fix rewrites the format instead of checking it
#
# clang-tidy skips a file that has passed with the same text, headers and settings.
source "$(dirname "$0")/common.sh"

format_options=(--dry-run --Werror)
case ${1:-} in
  "") ;;
  --fix) format_options=(-i) ;;
  *) fail "unknown option '$1'; the only option is --fix" ;;
esac

tools/setup.sh --lint
runtime=tools/run/sim/runtime
clang_tidy=$(linter clang-tidy)
state=$PWD/build/lint

# tidy FILE [COMPILER_FLAG...]
tidy() {
  local file=$1 inputs stamp output options=(-p build)
  (($# == 1)) || options=(-- "${@:2}")
  mapfile -t inputs < <(clang++ -x c++ -MM -MG -w -nostdinc -Iinclude -Isrc -Itools -Itests "$file" | tr -s ' \\' '\n')
  stamp=$state/passed/$({ echo "$settings $file" && { cat "${inputs[@]}" 2>/dev/null || true; }; } | sha256sum | cut -c 1-64)
  [[ ! -e $stamp ]] || return 0
  if output=$("$clang_tidy" --quiet "$file" "${options[@]}" 2>&1); then
    touch "$stamp"
  else
    grep -v ' generated\.$' <<<"$output"
    return 1
  fi
}

tidy_sources() {
  export -f tidy
  export clang_tidy state settings
  # The largest go first, so that no core is left alone with one at the end.
  find src tests tools -name '*.cpp' -printf '%s %p\n' | sort -rn | cut -d ' ' -f 2- |
    xargs -d '\n' -n 1 -P "$cores" bash -c 'tidy "$1"' tidy
}

# The simulators compile these headers when they run, each set in its own dialect. A run writes Metal's swizzles.
tidy_simulator_headers() {
  cmake --build build --parallel "$cores" --target shadeport-run >/dev/null || return 1
  printf '[numthreads(1, 1, 1)] void main() {}\n' >"$state/empty.hlsl"
  XDG_CACHE_HOME=$state build/bin/shadeport-run "$state/empty.hlsl" --on msl || return 1
  local generated
  generated=$(ls -td "$state"/shadeport/*/ | head -n 1)
  tidy $runtime/cuda_prelude.h -x c++ -std=c++17 -nostdinc -w &&
    tidy $runtime/metal_stdlib -x cl -cl-std=clc++2021 -cl-no-stdinc -fdeclspec -w -isystem "$generated" \
      -Xclang -cl-ext=-cl_khr_fp64,-__opencl_c_fp64
}

lint_python() {
  local files
  mapfile -t files < <(find src tests tools -name '*.py')
  ((${#files[@]} > 0)) || return 0
  if ! has ruff || ! has mypy; then
    PATH=$state/python/bin:$PATH
    has ruff || { python3 -m venv "$state/python" && "$state/python/bin/pip" install --quiet ruff mypy; }
  fi
  ruff check "${files[@]}" && mypy "${files[@]}"
}

configure >/dev/null
mkdir -p "$state/passed"
settings=$({ "$clang_tidy" --version && cat .clang-tidy tools/lint.sh CMakeLists.txt cmake/*.cmake; } | sha256sum)

status=0
find include src tests tools -type f \( -name '*.cpp' -o -name '*.h' -o -path "$runtime/*" \) -print0 |
  xargs -0 "$(linter clang-format)" "${format_options[@]}" || status=1
tidy_sources || status=1
tidy_simulator_headers || status=1
lint_python || status=1
exit $status
