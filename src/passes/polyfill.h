#pragma once

#include "ir/module.h"

namespace shadeport::passes {

/// Replaces each operation that the target `lacks` by a call to a helper that is built from simpler ones. Where
/// `keepsPrecise`, a precise operation gets a helper of its own, whose arithmetic is all precise.
void polyfill(ir::Module& module, bool (*lacks)(const ir::Inst*), bool keepsPrecise);

/// True for the operations that HLSL, MSL and CUDA all lack.
bool isOnNoTarget(const ir::Inst* inst);

}  // namespace shadeport::passes
