#pragma once

#include "ir/builder.h"
#include "passes/stored_type.h"

// The two ways to reach a value in a buffer. Each can step to a child, and load or store what takes one access; the
// caller goes child by child where `load` or `store` gives null.
namespace shadeport::passes {

/// By a pointer into a type that has the right offsets.
struct TypedPlace {
  const ir::Type* type;
  const StoredType* stored;
  ir::Inst* pointer;
  bool byAtomics = false;
  /// Set for a column of a transposed matrix; `stored` and `pointer` are then still the matrix's.
  ir::Inst* column = nullptr;

  TypedPlace child(ir::Builder& b, ir::Inst* index) const;
  ir::Inst* load(ir::Builder& b) const;
  ir::Inst* store(ir::Builder& b, ir::Inst* value) const;
  ir::Inst* address(ir::Builder& /*b*/) const { return pointer; }
};

/// By a byte offset into a raw buffer, or into a constant buffer's array of registers.
struct RawPlace {
  const ir::Type* type;
  const ir::Layout* layout;
  ir::Inst* buffer;
  ir::Inst* variableOffset = nullptr;
  uint32_t fixedOffset = 0;
  uint32_t componentStride = 4;

  RawPlace child(ir::Builder& b, ir::Inst* index) const;
  ir::Inst* load(ir::Builder& b) const;
  ir::Inst* store(ir::Builder& b, ir::Inst* value) const;
  ir::Inst* address(ir::Builder& b) const;

 private:
  ir::Inst* offset(ir::Builder& b) const;
  bool isContiguous() const { return type->isScalar() || (type->isScalarOrVector() && componentStride == 4); }
};

}  // namespace shadeport::passes
