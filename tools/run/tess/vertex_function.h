#pragma once

#include "run/kernel.h"

namespace shadeport::run::tess {

/// Makes a Metal post-tessellation vertex function a kernel that the simulator can run. Like CUDA's evaluation kernel,
/// that takes domain points, vertices and their count after the function's own parameters. It finds its way by the
/// text's attributes, and throws Stop if those are not what Metal and the reflection say.
void wrapVertexFunction(Kernel& kernel);

}  // namespace shadeport::run::tess
