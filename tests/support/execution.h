#pragma once

#include <map>
#include <ostream>
#include <span>
#include <string>
#include <vector>

#include "run/runner.h"
#include "support/words.h"

namespace shadeport::run {

/// Lets GoogleTest name a parameter.
inline std::ostream& operator<<(std::ostream& stream, Executor executor) { return stream << toString(executor); }

}  // namespace shadeport::run

namespace shadeport::test {

inline constexpr run::Executor kExecutors[] = {run::Executor::Vulkan, run::Executor::Hlsl, run::Executor::Msl,
                                               run::Executor::CudaSim, run::Executor::Cuda};

/// The executor's name as part of a test's name.
std::string identifierOf(run::Executor executor);

/// The wave widths to test on an executor. Asks the Vulkan device; a width that it lacks stands in if there is none.
std::vector<uint32_t> waveWidths(run::Executor executor);

/// Why a test cannot rely on the executor's Vulkan driver, or nothing. Lavapipe 22 starts a new wave at each row of a
/// workgroup, and is wrong about several newer rules.
std::string oldDriverExcuse(run::Executor executor);
/// Why GLSL with this line at its top cannot be compiled, or nothing.
std::string oldGlslangExcuse(const std::string& line);

/// A job with the IR validated after each pass. The extension of `path` gives the language; `buffers` are bindings
/// 0, 1 and so on.
run::Job jobFromText(const std::string& path, std::string text, const std::vector<Words>& buffers = {});
/// The same for a file of the source tree.
run::Job jobFromFile(const std::string& relative, const std::vector<Words>& buffers = {});

/// A job and what it must give.
struct Check {
  run::Job job;
  std::map<uint32_t, Expected> outputs;  ///< By binding, in set 0.
  std::string refusal;                   ///< If not empty, the shader must be refused with this in the message.
  std::string unavailable;               ///< If not empty, why this machine cannot run the check.
  std::map<run::Binding, Expected> elementOutputs;  ///< Those in other sets, or in arrays.

  /// Binds a buffer of kUntouched words as long as `expected`.
  Check& writes(uint32_t binding, Expected expected);
  /// The shader's path with whatever else tells this job from others.
  std::string name() const;
  /// Empty when the outcome is right.
  std::string faultIn(const run::Outcome& outcome) const;
};

/// Each check as it is, and again with the optimiser on. Of neighbours that differ only in their wave width, only the
/// last is repeated, since the optimiser never sees the width.
std::vector<Check> withAndWithoutOptimizer(std::span<const Check> checks);

std::vector<run::Outcome> runChecks(run::Executor executor, std::span<const Check> checks);

/// Runs the checks as one batch and fails the test for each fault. If there is none but this machine cannot run some
/// of them, skips the test with the reason.
void expectPasses(run::Executor executor, std::span<const Check> checks);

}  // namespace shadeport::test
