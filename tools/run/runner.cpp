#include "run/runner.h"

#include "run/cuda/gpu.h"
#include "run/sim/simulators.h"
#include "run/vulkan/executors.h"

namespace shadeport::run {

std::vector<Outcome> run(Executor executor, std::span<const Job> jobs) {
  switch (executor) {
    case Executor::Vulkan: return runOnVulkan(jobs);
    case Executor::Hlsl: return runThroughHlsl(jobs);
    case Executor::Msl: return translateAndRun(jobs, Target::Msl, simulateMetal);
    case Executor::CudaSim: return translateAndRun(jobs, Target::Cuda, simulateCuda);
    case Executor::Cuda: return translateAndRun(jobs, Target::Cuda, runOnGpu);
  }
  return {};
}

std::vector<Outcome> runKernels(Executor executor, std::span<const Kernel> kernels) {
  switch (executor) {
    case Executor::Vulkan:
    case Executor::Hlsl: return runSpirv(kernels);
    case Executor::Msl: return simulateMetal(kernels);
    case Executor::CudaSim: return simulateCuda(kernels);
    case Executor::Cuda: return runOnGpu(kernels);
  }
  return {};
}

std::string_view toString(Executor executor) {
  constexpr std::array kNames = {"vulkan", "hlsl", "msl", "cuda-sim", "cuda"};
  return kNames.at(static_cast<size_t>(executor));
}

}  // namespace shadeport::run
