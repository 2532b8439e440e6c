#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "run/runner.h"

namespace shadeport::run::tess {

/// Records as a stage reads or writes them.
struct Table {
  StageRecord record;
  Bytes bytes;

  size_t size() const { return record.stride == 0 ? 0 : bytes.size() / record.stride; }
  double at(size_t row, const Varying& varying, uint32_t scalar) const;
  /// The varying with the same location or built-in, or null.
  const Varying* find(const Varying& like) const;
};

/// The scalars in a varying. Stops the job unless they have 32 bits.
uint32_t scalarsIn(const Varying& varying);
uint32_t scalarsIn(const StageRecord& record);
/// A row for each run of as many numbers as the record has scalars.
Table tableOf(const StageRecord& record, std::span<const double> numbers);

/// As CUDA's evaluation kernel takes it.
struct DomainPoint {
  std::array<float, 3> coordinates{};
  uint32_t patch = 0;
};

/// All that a draw made. Primitives share no corners, and their corners are in the tessellator's order, which shows
/// the winding.
struct Mesh {
  Status status = Status::Failed;
  std::string message;
  TessellationModes modes;
  std::vector<DomainPoint> corners;
  Table vertices;  ///< One for each corner.
  Table points;    ///< Of each patch in turn. A patch that was discarded may have zeros here and below.
  Table patches;
  Bytes factors;  ///< Metal's.
  Buffers buffers;
};

uint32_t cornersPerPrimitive(const TessellationModes& modes);
/// How many elements of a built-in array mean something: of the levels, those that the domain uses.
uint32_t usedCount(const Varying& varying, const TessellationModes& modes);

/// Says where the mesh first differs from the original's by more than rounding; empty if nowhere.
std::string findDifference(const Mesh& mesh, const Mesh& original);

/// The positions, divided by w, as a Wavefront OBJ file. Corners at one place in one patch become one vertex.
std::string toObj(const Mesh& mesh);

}  // namespace shadeport::run::tess
