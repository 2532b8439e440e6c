#include <fmt/format.h>

#include "run/arguments.h"
#include "run/sim/cuda_ptx.h"
#include "run/sim/dialect.h"
#include "run/sim/fault.h"

namespace shadeport::run::sim {
namespace {

void checkLaunch(const Kernel& kernel, const Declaration& function) {
  if (!contains(function.specifiers, "\"C\"") || !contains(function.specifiers, "__global__")) {
    throw Fault("the kernel must be extern \"C\" __global__", function.name.line);
  }
  checkGroupSize(kernel.reflection, 1024, "CUDA");
  checkGroupSize(kernel.reflection, argumentOf(function.specifiers, "__launch_bounds__", 1024), "__launch_bounds__");
  if (kernel.reflection.workgroupSize[2] > 64) throw Fault("CUDA allows a block no more than 64 threads in z");
  const auto& groups = kernel.job->groups;
  if (groups[0] > INT32_MAX || groups[1] > 65535 || groups[2] > 65535) {
    throw Fault("CUDA allows a grid of no more than 2147483647,65535,65535 blocks");
  }
}

/// Unless the job chooses one, both sides of a test of the architecture get run, by different seeds.
TargetVersion architectureOf(const Kernel& kernel) {
  const TargetVersion usual = kernel.job->seed % 2 == 0 ? TargetVersion{9, 0} : TargetVersion{7, 5};
  return kernel.job->options.cudaArchitecture.value_or(
      std::max(usual, kernel.reflection.requiredVersion.value_or(usual)));
}

std::map<std::string, std::string> architectureMacros(TargetVersion architecture) {
  const uint32_t number = 10 * architecture.release + architecture.revision;
  std::map<std::string, std::string> macros = {{"__CUDA_ARCH__", std::to_string(10 * number)}};
  const auto needs = [&](const std::string& name, uint32_t first) {
    if (number < first) macros[name] = fmt::format("{}_needs_sm_{}", name, first);
  };
  for (const char* operation : {"add", "min", "max", "and", "or", "xor"})
    needs(fmt::format("__reduce_{}_sync", operation), 80);
  for (const char* name : {"__match_any_sync", "__match_all_sync"}) needs(name, 70);
  needs("__dp4a", 61);
  for (const char* operation : {"add", "sub", "mul", "fma"}) {
    for (const char* type : {"f16", "f16x2"}) needs(fmt::format("{}_rn_{}", operation, type), 53);
  }
  return macros;
}

Unit prepare(const Kernel& kernel, const Outline& outline) {
  checkLaunch(kernel, outline.function(kernel.reflection.function));
  Unit unit{.code = withoutInlinePtx(kernel.code, outline),
            .function = kernel.reflection.function,
            .macros = architectureMacros(architectureOf(kernel))};
  const auto& parameters = kernel.reflection.parameters;
  for (size_t index = 0; index < parameters.size(); ++index) {
    const std::string argument =
        fmt::format("::__sim::{}{{{}}}", isPassedByAddress(parameters[index]) ? "Buffer" : "Value", index);
    unit.arguments += index > 0 ? ", " + argument
                                : fmt::format("(::__sim::roundsWeights = {}, {})", kernel.job->seed % 2 == 0, argument);
  }
  return unit;
}

bool isSharedVariable(std::string_view section, std::string_view /*symbol*/) { return section == "shadeport_shared"; }

}  // namespace

const Dialect& cudaDialect() {
  static const Dialect dialect{
      .name = "cuda-sim",
      .prelude = "cuda_prelude.h",
      .libraryNamespace = "__cuda",
      .inputLanguage = "c++",
      .flags = {"-std=c++17", "-fsanitize=shift-exponent"},
      .waveWidths = {32},
      .sharedMemoryLimit = size_t{48} << 10,
      .prepare = prepare,
      .isSharedVariable = isSharedVariable,
  };
  return dialect;
}

}  // namespace shadeport::run::sim
