#pragma once

#include "ir/module.h"

namespace shadeport::tess {

/// Brings a control stage into the form that the replay works on. Its entry point then has one parameter, the
/// invocation's id, and its body is the variables that outlive a barrier and then a Block for each phase, which is the
/// code between two barriers. The functions that remain touch no output, no private global and no written memory.
///
/// Throws CompileError for a barrier that not all invocations are sure to reach once.
void cutIntoPhases(ir::Module& module);

}  // namespace shadeport::tess
