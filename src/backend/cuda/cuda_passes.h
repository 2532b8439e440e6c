#pragma once

#include "ir/module.h"

// The passes that only CUDA needs. One file each.
namespace shadeport::backend {

/// Computes every built-in from threadIdx, blockIdx, gridDim and the group's size.
void lowerCudaBuiltins(ir::Module& module);

/// Leaves only vectors made of scalars, as CUDA has no swizzles and no constructors that take vectors.
void splitVectors(ir::Module& module);

}  // namespace shadeport::backend
