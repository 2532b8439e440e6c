#pragma once

#include "passes/tess/interface.h"

// Stages for Metal and CUDA, which find their records in buffers that the host provides.
namespace shadeport::tess {

inline constexpr uint32_t kKernelGroupSize = 64;

/// Makes a control stage, cut into phases, a compute shader with a thread for each patch. With `factorsFor`, it also
/// writes that domain's levels as Metal's half-precision factors.
void makeControlKernel(ir::Module& module, const Interface& interface, std::optional<ir::TessDomain> factorsFor);

/// Makes an evaluation stage a compute shader with a thread for each point of the domain that the host lists.
void makeEvaluationKernel(ir::Module& module, const Interface& interface);

/// Makes an evaluation stage read its points and its patch's values from buffers, by the primitive's id.
void readPatchFromBuffers(ir::Module& module, const Interface& interface);

}  // namespace shadeport::tess
