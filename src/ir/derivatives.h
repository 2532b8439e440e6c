#pragma once

#include "ir/module.h"

namespace shadeport::ir {

/// True for a sample that gives neither a level nor gradients.
inline bool usesImplicitLevel(const Inst* inst) {
  return inst->is(Op::ImageSample) &&
         (inst->literals.empty() || (inst->literals[0] & (kImageLod | kImageGradients)) == 0);
}

inline bool takesDerivatives(const Inst* inst) {
  return inst->is(Op::Derivative) || inst->is(Op::ImageQueryLod) || usesImplicitLevel(inst);
}

}  // namespace shadeport::ir
