#pragma once

#include <algorithm>

#include "ir/builder.h"

namespace shadeport::passes {

/// True if the host may still change the workgroup's size.
inline bool hasOpenSize(const ir::EntryPoint& entry) {
  return std::ranges::any_of(entry.workgroupSizeValues, [](const ir::Inst* size) { return size != nullptr; });
}

/// The size along an axis, or 0 if the host may change it.
inline uint32_t fixedSize(const ir::EntryPoint& entry, size_t axis) {
  return entry.workgroupSizeValues[axis] == nullptr ? entry.workgroupSize[axis] : 0;
}

inline ir::Inst* threadCountOf(ir::Builder& b, const ir::EntryPoint& entry) {
  ir::Inst* count = b.u32(1);
  for (size_t axis = 0; axis < 3; ++axis) {
    ir::Inst* size = entry.workgroupSizeValues[axis];
    count = b.mul(count, size == nullptr ? b.u32(entry.workgroupSize[axis]) : b.bitcast(ir::TypeKind::Uint, size));
  }
  return count;
}

}  // namespace shadeport::passes
