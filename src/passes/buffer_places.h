#pragma once

#include "ir/builder.h"
#include "passes/stored_type.h"

// The two ways to reach a value in a buffer. Each can step to a child, and load or store what takes one access; the
// caller goes child by child where `load` or `store` gives null.
namespace shadeport::passes {

/// By an offset into a raw buffer, a constant buffer's array of registers, or an array of words.
struct RawPlace {
  const ir::Type* type;
  const ir::Layout* layout;
  ir::Inst* buffer;
  ir::Inst* variableOffset = nullptr;
  uint32_t fixedOffset = 0;
  uint32_t componentStride = 4;
  uint32_t unit = 1;  ///< The bytes that the offsets count in; 4 for an array of words.

  RawPlace child(ir::Builder& b, ir::Inst* index) const;
  ir::Inst* load(ir::Builder& b) const;
  ir::Inst* store(ir::Builder& b, ir::Inst* value) const;
  ir::Inst* address(ir::Builder& b) const;
  ir::Inst* offset(ir::Builder& b) const;

 private:
  bool isContiguous() const { return type->isScalar() || (type->isScalarOrVector() && componentStride == 4); }
};

/// By a pointer into a type that has the right offsets.
struct TypedPlace {
  const ir::Type* type;
  const StoredType* stored;
  ir::Inst* pointer;
  bool byAtomics = false;
  /// Set for a column of a transposed matrix; `stored` and `pointer` are then still the matrix's.
  ir::Inst* column = nullptr;
  /// Set inside a member that is stored as words; `stored` and `pointer` are then still that member's.
  std::optional<RawPlace> word;

  TypedPlace child(ir::Builder& b, ir::Inst* index) const;
  ir::Inst* load(ir::Builder& b) const;
  ir::Inst* store(ir::Builder& b, ir::Inst* value) const;
  ir::Inst* address(ir::Builder& b) const;
};

}  // namespace shadeport::passes
