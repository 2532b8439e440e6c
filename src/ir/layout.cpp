#include "ir/layout.h"

#include <algorithm>

namespace shadeport::ir {

uint32_t scalarBytes(const Type* type) { return type->holdsBools() ? 4 : type->scalar()->bits / 8U; }

uint64_t extent(const Type* type, const Layout& layout) {
  switch (type->kind) {
    case TypeKind::Matrix: {
      const uint32_t rows = type->element->count;
      const uint64_t lines = layout.rowMajor ? rows : type->count;
      return (lines - 1) * layout.stride + (layout.rowMajor ? type->count : rows) * scalarBytes(type);
    }
    case TypeKind::Array:
      if (type->count == 0) return 0;
      return uint64_t{type->count - 1} * layout.stride + extent(type->element, layout.children[0]);
    case TypeKind::Struct: {
      uint64_t end = 0;
      for (uint32_t i = 0; i < type->childCount(); ++i) {
        end = std::max(end, layout.children[i].offset + extent(type->child(i), layout.children[i]));
      }
      return end;
    }
    default: return tightSize(type);
  }
}

uint64_t tightSize(const Type* type) {
  if (type->isScalar()) return scalarBytes(type);
  uint64_t size = 0;
  for (const StructMember& member : type->members) size += tightSize(member.type);
  return type->count == 0 ? size : type->count * tightSize(type->element);
}

}  // namespace shadeport::ir
