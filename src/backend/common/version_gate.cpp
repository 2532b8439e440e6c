#include "backend/common/version_gate.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/diagnostics.h"

namespace shadeport::backend {
namespace {

std::optional<TargetVersion> chosenVersion(const Job& job) {
  switch (job.reflection.target) {
    case Target::Hlsl: return job.options.shaderModel;
    case Target::Msl: return job.options.mslVersion;
    default: return job.options.cudaArchitecture;
  }
}

std::string_view optionOf(Target target) {
  return target == Target::Hlsl ? "--shader-model" : target == Target::Msl ? "--msl-version" : "--cuda-arch";
}

}  // namespace

bool hasVersion(const Job& job, TargetVersion version) {
  const std::optional<TargetVersion> chosen = chosenVersion(job);
  return chosen && *chosen >= version;
}

bool mayRequireVersion(const Job& job, TargetVersion version) {
  return chosenVersion(job).value_or(version) >= version;
}

void requireVersion(const Job& job, TargetVersion version, Location location, std::string_view construct) {
  const Target target = job.reflection.target;
  if (const TargetVersion chosen = chosenVersion(job).value_or(version); chosen < version) {
    throw CompileError(location, fmt::format("{} needs {}, and {} asks for {}", construct, versionName(target, version),
                                             optionOf(target), versionName(target, chosen)));
  }
  job.reflection.requiredVersion = std::max(job.reflection.requiredVersion.value_or(version), version);
}

std::string versionName(Target target, TargetVersion version) {
  if (target == Target::Cuda) return fmt::format("sm_{}{}", version.release, version.revision);
  return fmt::format("{} {}.{}", target == Target::Hlsl ? "Shader Model" : "Metal", version.release, version.revision);
}

}  // namespace shadeport::backend
