#pragma once

#include <span>
#include <string_view>

#include "ir/builder.h"

namespace shadeport::passes {

struct Recipe {
  ir::Op op;
  /// As for Helpers::call. A recipe without one is short enough to stand where it is used.
  std::string_view signature;
  ir::Inst* (*build)(ir::Builder& b, const ir::Operands& in);
};

std::span<const Recipe> mathRecipes();
std::span<const Recipe> geometryRecipes();
std::span<const Recipe> bitRecipes();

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
