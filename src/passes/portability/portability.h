#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ir/module.h"

// Finds what is legal to write, works on some devices and fails on others. Both take a tidied module.
namespace shadeport::passes {

struct DivergentBarrier {
  Location barrier;
  Location branch;  ///< Where the threads may part.
};

/// The workgroup barriers that depend on a thread's id, or on what an atomic or a wave operation gave it. Memory that
/// all threads read at one address counts as the same for all, since a barrier before it usually makes it so.
std::vector<DivergentBarrier> findDivergentBarriers(const ir::Module& module);

struct AssumedWaveSize {
  Location location;
  std::string evidence;  ///< Such as "this reads lane 31".
  uint32_t fewestLanes = 0;
  uint32_t mostLanes = 0;
};

/// The first sign that wave code is written for one size. A shader that asks for the size is trusted to heed it.
std::optional<AssumedWaveSize> findAssumedWaveSize(const ir::Module& module);

}  // namespace shadeport::passes
