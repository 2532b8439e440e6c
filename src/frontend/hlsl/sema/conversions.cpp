#include <algorithm>
#include <limits>
#include <numeric>

#include "frontend/hlsl/sema/context.h"

namespace shadeport::hlsl::sema {
namespace {

/// Only a literal, or a choice between literals, has a literal type.
Scalar usualScalar(const Expr& expr) {
  if (expr.type->scalar == Scalar::LiteralFloat) return Scalar::Float;
  if (expr.is(ExprKind::Conditional)) return std::max(usualScalar(*expr.operands[1]), usualScalar(*expr.operands[2]));
  const int64_t value = expr.number.integer;
  if (value < std::numeric_limits<int32_t>::min() || value > std::numeric_limits<uint32_t>::max()) return Scalar::Int64;
  return value > std::numeric_limits<int32_t>::max() ? Scalar::Uint : Scalar::Int;
}

const Expr* retypeLiteral(Context& c, const Expr* expr, Scalar scalar) {
  const Type* type = c.types.scalar(scalar);
  if (expr->is(ExprKind::Literal)) {
    return makeLiteral(c, type, convertNumber(expr->number, expr->type->scalar, scalar), expr->position);
  }
  const Exprs& parts = expr->operands;
  return c.addExpr(ExprKind::Conditional, type, expr->position,
                   {parts[0], retypeLiteral(c, parts[1], scalar), retypeLiteral(c, parts[2], scalar)});
}

/// As a swizzle, a cut vector can still be assigned to.
const Expr* cutVector(Context& c, const Expr* expr, const Type* type) {
  Expr* swizzle = c.addExpr(ExprKind::Swizzle, type, expr->position, {expr});
  swizzle->components.resize(type->columns);
  std::iota(swizzle->components.begin(), swizzle->components.end(), 0);
  return swizzle;
}

[[noreturn]] void failConversion(Context& c, const Expr* expr, const Type* type, Cast cast) {
  const bool castWould = cast == Cast::Implicit && converts(expr->type, type, Cast::Explicit, c.options.version);
  fail(expr->position, "cannot convert '{}' to '{}'{}", spell(concrete(c, expr)->type), spell(type),
       castWould ? " without a cast" : "");
}

}  // namespace

const Expr* convert(Context& c, const Expr* expr, const Type* type, Cast cast) {
  const Type* from = expr->type;
  if (from == type) return expr;
  if (!converts(from, type, cast, c.options.version)) failConversion(c, expr, type, cast);
  // `a | b` of two bools is an int, and is mostly wanted as a bool again.
  const bool wasBool = expr->is(ExprKind::Convert) && expr->operands[0]->type == type && type->scalar == Scalar::Bool;
  if (wasBool && from == c.types.withScalar(type, Scalar::Int) && expr->operands[0]->is(ExprKind::Binary))
    return expr->operands[0];
  if (from->is(TypeKind::HeapEntry)) return readHeap(c, *expr, type);
  if (from->is(ResourceFamily::Constants)) return convert(c, contentsOf(c, expr), type, cast);
  if (derivesFrom(from, type)) return convert(c, makeMember(c, expr, 0, expr->position), type);
  if (from->isLiteral()) {
    return convert(c, type->isNumeric() ? retypeLiteral(c, expr, type->scalar) : concrete(c, expr), type, cast);
  }
  if (cast == Cast::Implicit && from->leaves > type->leaves) {
    c.warn(expr->position, "implicit truncation of '{}' to '{}'", spell(from), spell(type));
  }
  if (from->is(TypeKind::Vector) && (type->is(TypeKind::Vector) || type->is(TypeKind::Scalar)) &&
      from->scalar == type->scalar && type->columns <= from->columns) {
    return cutVector(c, expr, type);
  }
  return c.addExpr(ExprKind::Convert, type, expr->position, {expr});
}

const Expr* concrete(Context& c, const Expr* expr) {
  return expr->type->isLiteral() ? retypeLiteral(c, expr, usualScalar(*expr)) : expr;
}

const Expr* contentsOf(Context& c, const Expr* expr) {
  if (!expr->type->is(ResourceFamily::Constants)) return expr;
  return c.addExpr(ExprKind::Contents, expr->type->element, expr->position, {expr});
}

}  // namespace shadeport::hlsl::sema
