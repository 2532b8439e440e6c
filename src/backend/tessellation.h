#pragma once

#include <string>

#include "backend/backend.h"
#include "passes/tess/interface.h"

namespace shadeport::backend {

/// Translates a control or an evaluation stage. The linkage has each mode that the target needs.
std::string translateTessellation(Target target, const Job& job, const tess::Linkage& linkage);

/// For the job's control stage, what its hull shader adds to the control points. Their types are the job's module's.
tess::StageVariables findCarriedValues(const Job& job, const tess::Linkage& linkage);

// Each takes a stage that is in the form of functions, and finishes as its target's compute shaders do.
std::string printHlslStage(const Job& job, const ir::TessModes& modes, const tess::Interface& interface);
std::string printMslVertexFunction(const Job& job, const ir::TessModes& modes, const tess::Record& vertex);

/// True for the struct that was made from the record, and false for one of the source with the same name.
bool isStructOf(const ir::Type* structure, std::string_view name, const tess::Record& record);

}  // namespace shadeport::backend
