#include "driver/check_portability.h"

#include <fmt/format.h>

#include <algorithm>

#include "backend/common/refusals.h"
#include "passes/portability/portability.h"

namespace shadeport::driver {
namespace {

constexpr Target kTextTargets[] = {Target::Hlsl, Target::Msl, Target::Cuda};

/// A chosen target's limit is an error of its back end, and then the user has said that the others do not matter.
void warnOfLimits(const backend::Job& job, Diagnostics& diagnostics) {
  if (std::ranges::find_first_of(job.options.targets, kTextTargets) != job.options.targets.end()) return;
  for (const Target target : kTextTargets) {
    try {
      backend::checkLimits(job.module, backend::limitsOf(target));
    } catch (const CompileError& excess) {
      diagnostics.warning(excess.location(), excess.what(), "target-limit");
    }
  }
}

void warnOfWaveSize(const backend::Job& job, Diagnostics& diagnostics) {
  const auto assumed = passes::findAssumedWaveSize(job.module);
  if (!assumed || !backend::requestedWaveSizes(job.reflection).empty()) return;
  const uint32_t cudaLanes = backend::limitsOf(Target::Cuda).waveSize.value_or(0);
  const bool suitsCuda = assumed->fewestLanes <= cudaLanes && cudaLanes <= assumed->mostLanes;
  if (suitsCuda && job.options.targets == std::vector{Target::Cuda}) return;
  const bool isLowerBound = assumed->fewestLanes < assumed->mostLanes && assumed->mostLanes > cudaLanes;
  const char* bound = assumed->fewestLanes == assumed->mostLanes ? "" : isLowerBound ? "at least " : "at most ";
  diagnostics.warning(
      assumed->location,
      fmt::format(
          "{}, which assumes a wave size of {}{}; devices have 4 to 128 lanes, and the shader never asks how many",
          assumed->evidence, bound, isLowerBound ? assumed->fewestLanes : assumed->mostLanes),
      "wave-size");
}

}  // namespace

void checkPortability(const backend::Job& job, Diagnostics& diagnostics) {
  backend::tidy(job);
  for (const passes::DivergentBarrier& found : passes::findDivergentBarriers(job.module)) {
    diagnostics.warning(
        found.barrier,
        "this barrier is in divergent control flow: if only some threads of a group reach it, they may hang or race",
        "divergent-barrier");
    diagnostics.note(found.branch, "the threads may part here");
  }
  warnOfLimits(job, diagnostics);
  warnOfWaveSize(job, diagnostics);
}

}  // namespace shadeport::driver
