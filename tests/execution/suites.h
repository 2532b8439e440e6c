#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "support/execution.h"

namespace shadeport::test {

using Checks = std::vector<Check>;

/// Shaders with known results. Each suite runs on every executor, with and without the optimiser, and its output goes
/// to the targets' own compilers.
struct Suite {
  std::string_view name;
  Checks (*checks)(run::Executor);  ///< None if the glslang that we were built with is too old for them.
};

inline std::ostream& operator<<(std::ostream& stream, const Suite& suite) { return stream << suite.name; }

Checks idChecks(run::Executor executor);
Checks caseChecks(run::Executor executor);
Checks waveCaseChecks(run::Executor executor);
Checks trapChecks(run::Executor executor);
Checks exampleChecks(run::Executor executor);
Checks waveExampleChecks(run::Executor executor);
Checks floatFunctionChecks(run::Executor executor);
Checks integerFunctionChecks(run::Executor executor);
Checks geometryChecks(run::Executor executor);
Checks memoryChecks(run::Executor executor);
Checks imageChecks(run::Executor executor);
Checks seededImageChecks(run::Executor executor);
Checks waveQueryChecks(run::Executor executor);
Checks waveMoveChecks(run::Executor executor);
Checks waveArithmeticChecks(run::Executor executor);
Checks waveClusterChecks(run::Executor executor);
Checks waveRotateChecks(run::Executor executor);
Checks wavePartitionChecks(run::Executor executor);

inline constexpr Suite kSuites[] = {
    {"Ids", idChecks},
    {"Cases", caseChecks},
    {"WaveCases", waveCaseChecks},
    {"Traps", trapChecks},
    {"Examples", exampleChecks},
    {"WaveExamples", waveExampleChecks},
    {"FloatFunctions", floatFunctionChecks},
    {"IntegerFunctions", integerFunctionChecks},
    {"Geometry", geometryChecks},
    {"Memory", memoryChecks},
    {"Images", imageChecks},
    {"SeededImages", seededImageChecks},
    {"WaveQueries", waveQueryChecks},
    {"WaveMoves", waveMoveChecks},
    {"WaveArithmetic", waveArithmeticChecks},
    {"WaveClusters", waveClusterChecks},
    {"WaveRotation", waveRotateChecks},
    {"WavePartitions", wavePartitionChecks},
};

/// Adds the check once for each wave width of the executor, from `narrowest` up.
inline void addAtEachWidth(Checks& checks, const Check& check, run::Executor executor, uint32_t narrowest = 1) {
  for (const uint32_t width : waveWidths(executor)) {
    if (width >= narrowest) checks.emplace_back(check).job.wave = width;
  }
}

}  // namespace shadeport::test
