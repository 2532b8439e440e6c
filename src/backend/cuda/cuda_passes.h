#pragma once

#include "ir/module.h"

// The passes that only CUDA needs.
namespace shadeport::backend {

/// Computes every built-in from threadIdx, blockIdx, gridDim and the group's size.
void lowerCudaBuiltins(ir::Module& module);

/// Makes a uint3 of the components of gridDim, which is a dim3. `simplify` would undo this.
void convertGridSize(ir::Module& module);

}  // namespace shadeport::backend
