#pragma once

#include "ir/module.h"

// Forms of the IR for which several targets have one function.
namespace shadeport::backend {

/// A clamp of floats to between 0 and 1.
bool isSaturation(ir::Module& module, const ir::Inst* inst);

/// The operand of HLSL's `f32tof16` or `f16tof32`, which arrive as a pair of halves whose other one is zero or is not
/// wanted. Null for any other instruction.
const ir::Inst* operandOfLoneHalf(const ir::Inst* inst);

}  // namespace shadeport::backend
