#!/usr/bin/env bash
# Installs what is missing, builds with warnings as errors and runs the tests. Options go to ctest.
source "$(dirname "$0")/common.sh"

tools/setup.sh --test
build() { configure -DSHADEPORT_WERROR=ON "$@" && cmake --build build --parallel "$cores"; }
if [[ -z ${CI:-} ]]; then
  build
else
  # Groups of sources are much quicker to build once. They may clash where the files alone would not.
  build -DSHADEPORT_UNITY_BUILD=ON || build -DSHADEPORT_UNITY_BUILD=OFF
fi
ctest --test-dir build --parallel "$cores" --output-on-failure --no-tests=error "$@"
