#pragma once

#include "passes/tess/records.h"
#include "shadeport/options.h"
#include "support/diagnostics.h"

namespace shadeport::driver {

/// A tessellation stage as it was read, before any optimiser or pass.
struct DeclaredStage {
  const ir::Module* module = nullptr;  ///< Null if the stage is not at hand.
  bool isFromHlsl = false;             ///< Its arrays of control points then have their true lengths.
};

/// Merges the modes of both stages and the options, and checks that the stages match in their modes, point counts,
/// locations and types. Throws CompileError where they do not. The variables' types stay those modules'.
tess::Linkage linkStages(DeclaredStage control, DeclaredStage evaluation, const TessellationOptions& options,
                         Diagnostics& diagnostics);

/// Throws CompileError, saying what to pass, if the linkage lacks a mode that the target needs for this stage.
void requireModes(const tess::Linkage& linkage, Stage stage, Target target, Location at);

}  // namespace shadeport::driver
