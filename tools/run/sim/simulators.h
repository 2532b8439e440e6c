#pragma once

#include <span>
#include <vector>

#include "run/kernel.h"

namespace shadeport::run {

/// Compile the kernels' text with clang and run it on the CPU, one fiber a thread. Unavailable without clang.
std::vector<Outcome> simulateMetal(std::span<const Kernel> kernels);
std::vector<Outcome> simulateCuda(std::span<const Kernel> kernels);
/// Does all that `simulateMetal` does but run them.
std::vector<Outcome> checkMetal(std::span<const Kernel> kernels);

}  // namespace shadeport::run
