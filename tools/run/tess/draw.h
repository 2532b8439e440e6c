#pragma once

#include <functional>
#include <span>
#include <vector>

#include "run/tess/mesh.h"

namespace shadeport::run::tess {

/// One draw of patches.
struct Draw {
  Job job;  ///< Its source is either stage, and its options pair that with the other.
  /// Gives the input control points of all patches, from their record and the number in one patch. May throw Stop.
  std::function<Table(const StageRecord&, uint32_t)> points;
};

/// Draws each pair on a Vulkan driver, and captures what it makes.
std::vector<Mesh> drawOriginals(std::span<const Draw> draws);

/// Draws each pair's translation. HLSL is compiled back to SPIR-V and drawn like the original. Metal and CUDA run the
/// control stage for each patch, and then the evaluation stage at the corners of the original's mesh.
std::vector<Mesh> drawTranslations(Executor executor, std::span<const Draw> draws, std::span<const Mesh> originals);

}  // namespace shadeport::run::tess
