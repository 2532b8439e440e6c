#pragma once

#include <string>

#include "run/tess/mesh.h"

// The stages that go around a pair to feed and to watch it. Each function gives SPIR-V.
namespace shadeport::run::tess {

/// Passes on the record at its vertex's index in a buffer.
std::string feedingVertexShader(const StageRecord& inputs, Binding buffer);

/// Has a point for each corner of each primitive, with the corner's record and then a word of 1 for transform feedback.
std::string capturingGeometryShader(const StageRecord& vertex, const TessellationModes& modes);

/// An evaluation stage with the pair's modes, whose vertex is a DomainPoint. It copies the control points and the
/// patch's values to two buffers.
std::string probingEvaluationShader(const TessellationInfo& info, Binding points, Binding patches);
StageRecord domainPointRecord();

}  // namespace shadeport::run::tess
