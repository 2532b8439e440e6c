#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>

#include "run/tess/draw.h"

namespace shadeport::test {

/// A pair to draw, and what each executor must say of it.
struct Pair {
  std::string name;
  run::tess::Draw draw;
  std::map<run::Executor, std::string> refusals;  ///< A part of the message, where it must be refused.
  std::optional<bool> optimizes;                  ///< Both ways when absent.
  bool mayHaveNoSplit = false;                    ///< HLSL may refuse it for its side effects.
};

/// A draw of seeded points, which are small multiples of a quarter, with counters at binding 0.
Pair pairOf(std::string name, Source control, Source evaluation, uint32_t patchSize, uint32_t patches = 2);

struct Tally {
  size_t agreed = 0;
  size_t unsplit = 0;
};

/// Draws each pair on Vulkan, then its translations, and fails the test for each that
/// differs. Skips the test if this machine lacks an executor.
void expectSameMeshes(std::span<const Pair> pairs, std::span<const run::Executor> executors,
                      std::map<run::Executor, Tally>* tallies = nullptr);

inline constexpr run::Executor kTranslations[] = {run::Executor::Hlsl, run::Executor::Msl, run::Executor::CudaSim};

/// A control stage with gates, barriers and reads of neighbours, but with no race, and an evaluation stage for it.
Pair randomPair(uint64_t seed);

}  // namespace shadeport::test
