#pragma once

#include <vector>

#include "passes/tess/interface.h"

// Turns a bound stage into functions that take and return structs, as HLSL and a Metal vertex function have them.
namespace shadeport::tess {

inline constexpr const char* kInputPointStruct = "InputPoint";
inline constexpr const char* kControlPointStruct = "ControlPoint";
inline constexpr const char* kPatchStruct = "PatchData";
inline constexpr const char* kVertexStruct = "Vertex";
inline constexpr const char* kPatchFunction = "patch_constants";

/// The members that a control stage, cut into phases, must add to its points to be split. Both stages declare them,
/// at locations after all others. Throws CompileError if there is no split.
StageVariables findCarriedValues(ir::Module& module, const Linkage& linkage);

/// Makes a control stage, cut into phases, two entry points: the control-point and the patch-constant function. The
/// last located fields of its points must be those of `findCarriedValues`. Leaves just the levels that the domain uses.
void splitHull(ir::Module& module, const Linkage& linkage, Interface& interface);

/// Makes an evaluation stage return its vertex, and take the domain's own number of coordinates as a parameter.
void returnVertex(ir::Module& module, ir::TessDomain domain, const Interface& interface);

/// Gives an evaluation stage its points and its patch's values as two Input globals.
void gatherPatchInputs(ir::Module& module, const Interface& interface);

/// Where a function fills a struct of its own and then copies all of it to the one that it returns, it fills that one.
void returnInPlace(ir::Module& module);

/// Homes for the control stage's four and two levels in `result`, whose members are `narrowed`. Declares what it needs
/// with `start`, and gives the code to run once the levels are final.
ir::Body narrowLevels(ir::Builder& start, const ir::Body& code, const BoundRecord& patch, const Record& narrowed,
                      ir::Inst* result, Homes& homes);

}  // namespace shadeport::tess
