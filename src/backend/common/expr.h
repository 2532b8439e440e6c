#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ir/module.h"

namespace shadeport::backend {

enum class Precedence : uint8_t {
  Conditional,
  LogicalOr,
  LogicalAnd,
  BitOr,
  BitXor,
  BitAnd,
  Equality,
  Relational,
  Shift,
  Additive,
  Multiplicative,
  Unary,
  Postfix,
};

/// Text, and how tightly its outermost operator binds.
struct Expr {
  std::string text;
  Precedence precedence = Precedence::Postfix;

  /// In parentheses if it binds less tightly than `needed`.
  std::string within(Precedence needed) const { return precedence < needed ? "(" + text + ")" : text; }
};

/// An operation whose operands are spelt already.
struct Operation {
  ir::Op op;
  const ir::Type* type;
  std::vector<Expr> operands;
};

/// The operator that the three targets share for an operation, such as "+"; empty if there is none.
std::string_view operatorOf(ir::Op op, const ir::Type* type);
/// Spells it with that operator, or as `?:`.
std::optional<Expr> spellOperator(const Operation& operation);
/// With no components, the vector itself.
Expr spellSwizzle(const Expr& vector, std::span<const uint32_t> components);
Expr spellCall(std::string_view function, std::span<const Expr> arguments);

/// The first operand's kind of scalar, for a row that does not serve all.
enum class Scalars : uint8_t { Any, Floats, Signed, Unsigned, Integers, Bools };

/// In the pattern, `{0}` to `{3}` are the operands and `{T}` is the result's type. No operand may stand twice.
struct Intrinsic {
  ir::Op op;
  std::string_view pattern;
  Scalars scalars = Scalars::Any;
  Precedence precedence = Precedence::Postfix;
};

/// The first row that serves the operation, or null.
const Intrinsic* findIntrinsic(std::span<const Intrinsic> table, const ir::Inst* inst);
Expr spellIntrinsic(const Intrinsic& row, std::span<const Expr> operands, std::string_view typeName);

}  // namespace shadeport::backend
