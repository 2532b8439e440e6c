#pragma once

#include <bit>
#include <optional>

#include "ir/module.h"

namespace shadeport::ir {

/// Where an image operation holds one of its optional operands, if it has it.
inline std::optional<size_t> findOperand(const Inst* inst, ImageOperands which) {
  const bool takesOptions = inst->op >= Op::ImageSample && inst->op <= Op::ImageStore;
  const uint32_t present = takesOptions && !inst->literals.empty() ? inst->literals[0] : 0;
  if ((present & which) == 0) return std::nullopt;
  const uint32_t before = present & (which - 1);
  return info(inst->op).fewestOperands + std::popcount(before) + ((before & kImageGradients) != 0 ? 1 : 0);
}

/// The image type in an image, a sampled image or a pointer to one.
inline const Type* imageIn(const Type* type) { return type->is(TypeKind::Image) ? type : imageIn(type->element); }

}  // namespace shadeport::ir
