#pragma once

#include "ir/builder.h"

namespace shadeport::tess {

/// Reads the stage's inputs where they are used, in place of the copies that an HLSL entry point gets as parameters.
void forwardInputs(ir::Module& module);

/// Replaces each variable of the function that only ever holds one function of `id` by its value.
void forwardIdVariables(ir::Module& module, ir::Function& function, const ir::Inst* id);

/// True if the value is a small expression over constants, built-ins, the entry point's parameters and, if
/// `mayReadInputs`, the stage's inputs. It is then the same wherever in the entry point it is computed.
bool isStable(const ir::Inst* value, bool mayReadInputs);

/// Computes a stable value again.
ir::Inst* recompute(ir::Builder& b, ir::Inst* value);

}  // namespace shadeport::tess
