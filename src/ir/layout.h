#pragma once

#include <cstdint>
#include <vector>

#include "ir/type.h"

namespace shadeport::ir {

/// Where the parts of a type lie in a buffer. The tree has the shape of the type, so one struct type can have a
/// different layout in each buffer. A bool takes 32 bits.
struct Layout {
  uint32_t offset = 0;           ///< Of a struct member, from the start of its struct.
  uint32_t stride = 0;           ///< Between array elements, or a matrix's columns (rows, if `rowMajor`).
  bool rowMajor = false;         ///< In SPIR-V's sense: the components of one column are `stride` apart.
  std::vector<Layout> children;  ///< One for each struct member, or one for an array's element.

  bool operator==(const Layout&) const = default;
};

/// The bytes of one scalar of a scalar, vector or matrix.
uint32_t scalarBytes(const Type* type);

/// The bytes from the start of a value to the end of its last scalar. A runtime array counts as empty.
uint64_t extent(const Type* type, const Layout& layout);

/// The bytes of a value's scalars, with no padding.
uint64_t tightSize(const Type* type);

}  // namespace shadeport::ir
