#include <map>

#include "run/process.h"
#include "run/vulkan/executors.h"
#include "run/vulkan/pipeline.h"

namespace shadeport::run {
namespace {

/// Lavapipe fixes its wave width as it is loaded, so each width has a process of its own.
std::vector<Outcome> runAtWidth(std::optional<uint32_t> wave, const std::vector<const Kernel*>& kernels) {
  std::optional<vulkan::Device> device;
  return runIsolated(kernels.size(), [&](size_t index) -> Outcome {
    if (!device) device.emplace(wave);
    return vulkan::runPipeline(*device, *kernels[index]);
  });
}

}  // namespace

std::vector<Outcome> runSpirv(std::span<const Kernel> kernels) {
  std::map<std::optional<uint32_t>, std::vector<const Kernel*>> byWidth;
  for (const Kernel& kernel : kernels) byWidth[waveOf(kernel, kLavapipeWave)].push_back(&kernel);

  std::vector<Outcome> outcomes(kernels.size());
  for (const auto& [wave, batch] : byWidth) {
    std::vector<Outcome> ran = runAtWidth(wave, batch);
    for (size_t index = 0; index < batch.size(); ++index)
      outcomes[batch[index] - kernels.data()] = std::move(ran[index]);
  }
  return outcomes;
}

std::vector<Outcome> runOnVulkan(std::span<const Job> jobs) { return translateAndRun(jobs, Target::Spirv, runSpirv); }

}  // namespace shadeport::run
