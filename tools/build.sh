#!/usr/bin/env bash
# Installs what is missing, builds the two programs and the library, and translates an example. Options go to setup.sh.
source "$(dirname "$0")/common.sh"

tools/setup.sh "$@"
configure
cmake --build build --parallel "$cores" --target shadeport shadeport-run shadeport_shared

mkdir -p build/example
build/bin/shadeport shaders/prefix_sum.hlsl -t spirv,hlsl,msl,cuda -o build/example
echo "Built build/bin/shadeport and build/bin/shadeport-run, and translated shaders/prefix_sum.hlsl to:"
ls -1 build/example/*
