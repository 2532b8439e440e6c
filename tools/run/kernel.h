#pragma once

#include <cstring>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "run/runner.h"

namespace shadeport::run {

/// A job's shader in a target's language.
struct Kernel {
  std::string code;
  Reflection reflection;
  const Job* job = nullptr;  ///< The dispatch and its buffers.
};

using KernelRunner = std::function<std::vector<Outcome>(std::span<const Kernel>)>;

/// Translates each job, applies its `editCode`, and runs those that were not refused and have what they need.
std::vector<Outcome> translateAndRun(std::span<const Job> jobs, Target target, const KernelRunner& runner);

/// Runs kernels that are already translated, of any stage: Metal on `msl`, CUDA on `cuda-sim` or `cuda`, and compute
/// SPIR-V on `vulkan`. A job's source and options are not looked at.
std::vector<Outcome> runKernels(Executor executor, std::span<const Kernel> kernels);

/// Applies the job's `specOverrides`: defines their macros at the top of the text, and gives the reflection their
/// values and the group size that follows. Throws Stop.
void applyOverrides(Kernel& kernel);

/// `3`, `1.3` outside set 0, or `1.3.2` for a later element, as on the command line.
std::string toString(Binding binding);

/// Says what the shader needs and the job lacks, if anything.
std::optional<std::string> findMissingInput(const Reflection& reflection, const Job& job);

/// The job's wave width; else, of those that the shader's `[WaveSize]` allows, the nearest to `usual`; else none.
std::optional<uint32_t> waveOf(const Kernel& kernel, uint32_t usual);

template <typename T>
Bytes bytesOf(const T& value) {
  Bytes bytes(sizeof value);
  std::memcpy(bytes.data(), &value, sizeof value);
  return bytes;
}

/// The value of a parameter that depends on no address or handle.
Bytes valueOf(const Parameter& parameter, const Job& job);

}  // namespace shadeport::run
