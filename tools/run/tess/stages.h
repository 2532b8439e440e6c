#pragma once

#include <optional>
#include <span>
#include <vector>

#include "run/kernel.h"
#include "run/stop.h"
#include "run/tess/mesh.h"

// What the ways of drawing share.
namespace shadeport::run::tess {

/// Both stages on one target, with their input points. The kernels' job is the draw's.
struct Stages {
  Kernel control;
  Kernel evaluation;
  Table inputs;

  const TessellationInfo& info() const;
  uint32_t patchCount() const;
};

/// Null where a draw has already stopped.
using Batch = std::span<const std::optional<Stages>>;

// Each fills the mesh of each draw that has not stopped.
void captureOnVulkan(Batch batch, std::span<Mesh> meshes);
/// A mesh comes with the corners to evaluate.
void runAsKernels(Executor executor, Batch batch, std::span<Mesh> meshes);

const TessellationInfo& infoOf(const Kernel& stage);

/// Runs `work`, and gives the mesh the status of a Stop that it throws.
template <typename Work>
void stopping(Mesh& mesh, const Work& work) {
  try {
    work();
  } catch (const Stop& stop) {
    mesh.status = stop.status;
    mesh.message = stop.what();
  }
}

}  // namespace shadeport::run::tess
