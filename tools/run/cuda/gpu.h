#pragma once

#include <span>
#include <vector>

#include "run/kernel.h"

namespace shadeport::run {

/// Runs CUDA kernels on the first NVIDIA GPU. Unavailable without a GPU, its driver or NVRTC.
std::vector<Outcome> runOnGpu(std::span<const Kernel> kernels);

}  // namespace shadeport::run
