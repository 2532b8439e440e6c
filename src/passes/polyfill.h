#pragma once

#include "ir/module.h"

namespace shadeport::passes {

/// Replaces each operation that the target `lacks` by simpler ones, mostly in a helper. One on 8- or 16-bit numbers is
/// done in 32 bits. Where `keepsPrecise`, a precise operation gets a helper of its own, whose arithmetic is all
/// precise.
void polyfill(ir::Module& module, bool (*lacks)(const ir::Inst*), bool keepsPrecise);

/// True for the operations that HLSL, MSL and CUDA all lack, or have only in some versions or for some operands.
bool isOnNoTarget(const ir::Inst* inst);

/// True for arithmetic on 8- or 16-bit integers. C does it in `int`, which gives another type and may overflow.
bool isNarrowArithmetic(const ir::Inst* inst);

}  // namespace shadeport::passes
