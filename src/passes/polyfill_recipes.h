#pragma once

#include <span>
#include <string_view>

#include "ir/builder.h"

namespace shadeport::passes {

class Helpers;

struct Recipe {
  ir::Op op;
  /// As for Helpers::call. A recipe without one is short enough to stand where it is used.
  std::string_view signature;
  ir::Inst* (*build)(ir::Builder& b, const ir::Operands& in);
};

std::span<const Recipe> mathRecipes();
std::span<const Recipe> geometryRecipes();
std::span<const Recipe> bitRecipes();
/// For scalar doubles, where the others do not serve.
std::span<const Recipe> doubleRecipes();

/// Replaces a conversion, a bit cast, an integer dot product or an operation on narrow numbers; null for any other.
ir::Inst* changeWidths(ir::Builder& b, const ir::Inst* inst, Helpers& helpers);

/// The `count` fields of a u32, lowest first, each extended to a 32-bit integer of that kind.
ir::Inst* unpackFields(ir::Builder& b, ir::Inst* word, uint32_t count, ir::TypeKind kind);

/// True for a scalar, vector or matrix of 8- or 16-bit numbers.
inline bool isNarrow(const ir::Type* type) { return type->scalar()->bits == 8 || type->scalar()->bits == 16; }

inline const ir::Type* withBits(const ir::Builder& b, const ir::Type* shape, uint32_t bits) {
  return b.types().withScalar(shape, b.types().number(shape->scalar()->kind, bits));
}

inline const ir::Type* unsignedLike(const ir::Builder& b, const ir::Type* shape, uint32_t bits) {
  return b.types().withScalar(shape, b.types().number(ir::TypeKind::Uint, bits));
}

/// A constant of the scalar type in `like`.
inline ir::Inst* scalarLike(const ir::Builder& b, const ir::Inst* like, uint64_t bits) {
  return b.module().scalarConstant(like->type->scalar(), bits);
}

/// Names a step of a recipe, so that the helper reads well.
inline ir::Inst* named(std::string_view name, ir::Inst* value) {
  if (!value->is(ir::Op::Constant)) value->name = name;
  return value;
}

/// `number` in the type of `like`.
inline ir::Inst* like(const ir::Builder& b, const ir::Inst* like, double number) {
  return b.number(like->type, number);
}

}  // namespace shadeport::passes
