#pragma once

#include <optional>

#include "ir/builder.h"

namespace shadeport::ir {

/// The comparison that is true where this one is false, for any operands. A NaN leaves `<` of floats without one.
inline std::optional<Op> oppositeComparison(const Inst* value) {
  if (value->is(Op::Eq) || value->is(Op::Ne)) return value->is(Op::Eq) ? Op::Ne : Op::Eq;
  if (value->op < Op::Lt || value->op > Op::Ge || value->operands[0]->type->holdsFloats()) return std::nullopt;
  return value->is(Op::Lt) ? Op::Ge : value->is(Op::Le) ? Op::Gt : value->is(Op::Gt) ? Op::Le : Op::Lt;
}

/// The opposite of a condition, without a `!` where there is a way.
inline Inst* negate(Builder& b, Inst* condition) {
  if (condition->is(Op::Not)) return condition->operands[0];
  const auto opposite = oppositeComparison(condition);
  return opposite ? b.op(*opposite, condition->operands) : b.invert(condition);
}

}  // namespace shadeport::ir
