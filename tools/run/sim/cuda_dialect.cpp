#include <fmt/format.h>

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

// Both sides of a test of the architecture get run, by different seeds.
std::map<std::string, std::string> architectureMacros(uint64_t seed) {
  if (seed % 2 == 0) return {{"__CUDA_ARCH__", "900"}};
  std::map<std::string, std::string> macros = {{"__CUDA_ARCH__", "750"}};
  for (const char* operation : {"add", "min", "max", "and", "or", "xor"}) {
    const std::string name = fmt::format("__reduce_{}_sync", operation);
    macros[name] = name + "_needs_sm_80";
  }
  return macros;
}

Unit prepare(const Kernel& kernel, const Outline& outline) {
  checkLaunch(kernel, outline.function(kernel.reflection.function));
  Unit unit{
      .code = kernel.code, .function = kernel.reflection.function, .macros = architectureMacros(kernel.job->seed)};
  const auto& parameters = kernel.reflection.parameters;
  for (size_t index = 0; index < parameters.size(); ++index) {
    unit.arguments += fmt::format("{}::__sim::{}{{{}}}", index == 0 ? "" : ", ",
                                  parameters[index].kind == ParameterKind::Buffer ? "Buffer" : "Value", index);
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
