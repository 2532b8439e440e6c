#!/usr/bin/env bash
# Installs what is missing, builds with warnings as errors and runs the tests. Options go to ctest.
source "$(dirname "$0")/common.sh"

tools/setup.sh
configure -DSHADEPORT_WERROR=ON
cmake --build build --parallel "$cores"
ctest --test-dir build --parallel "$cores" --output-on-failure --no-tests=error "$@"
