#include <algorithm>
#include <cmath>
#include <limits>

#include "frontend/hlsl/sema/context.h"

namespace shadeport::hlsl::sema {
namespace {

/// Direct3D clamps, and turns a NaN into zero.
int64_t truncate(double value, Scalar to) {
  if (std::isnan(value)) return 0;
  const int bits = info(to).bits - (isUnsigned(to) ? 0 : 1);
  const double bound = std::ldexp(1.0, bits);
  if (value >= bound) return static_cast<int64_t>(std::numeric_limits<uint64_t>::max() >> (64 - bits));
  if (isUnsigned(to)) return static_cast<int64_t>(static_cast<uint64_t>(std::max(value, 0.0)));
  return static_cast<int64_t>(std::max(value, -bound));
}

int64_t wrap(int64_t value, Scalar to) {
  const int spare = 64 - info(to).bits;
  const uint64_t top = static_cast<uint64_t>(value) << spare;
  return isUnsigned(to) ? static_cast<int64_t>(top >> spare) : static_cast<int64_t>(top) >> spare;
}

template <typename T>
bool compare(Operator op, T a, T b) {
  switch (op) {
    case Operator::Lt: return a < b;
    case Operator::Le: return a <= b;
    case Operator::Gt: return a > b;
    case Operator::Ge: return a >= b;
    case Operator::Eq: return a == b;
    default: return a != b;
  }
}

std::optional<Number> foldReals(Operator op, double a, double b) {
  switch (op) {
    case Operator::Add: return Number{.real = a + b};
    case Operator::Sub: return Number{.real = a - b};
    case Operator::Mul: return Number{.real = a * b};
    case Operator::Div: return Number{.real = a / b};
    case Operator::Rem: return Number{.real = std::fmod(a, b)};
    default: return std::nullopt;
  }
}

std::optional<Number> foldIntegers(Operator op, int64_t a, int64_t b) {
  const auto x = static_cast<uint64_t>(a);
  const auto y = static_cast<uint64_t>(b);
  const auto wrapped = [](uint64_t bits) { return Number{static_cast<int64_t>(bits)}; };
  if ((op == Operator::Div || op == Operator::Rem) && b == 0) return std::nullopt;
  switch (op) {
    case Operator::Add: return wrapped(x + y);
    case Operator::Sub: return wrapped(x - y);
    case Operator::Mul: return wrapped(x * y);
    case Operator::Div: return b == -1 ? wrapped(0 - x) : Number{a / b};
    case Operator::Rem: return Number{b == -1 ? 0 : a % b};
    case Operator::Shl: return wrapped(x << (y & 63));
    case Operator::Shr: return Number{a >> (y & 63)};
    case Operator::BitAnd: return Number{a & b};
    case Operator::BitOr: return Number{a | b};
    case Operator::BitXor: return Number{a ^ b};
    default: return std::nullopt;
  }
}

const Variable* firstVariable(const Expr& expr) {
  if (expr.variable != nullptr && !expr.isConstant) return expr.variable;
  const auto culprit = std::ranges::find(expr.operands, false, &Expr::isConstant);
  return culprit != expr.operands.end() ? firstVariable(**culprit) : nullptr;
}

std::vector<Note> explainNotConstant(const Expr& expr) {
  const Variable* variable = firstVariable(expr);
  if (variable == nullptr) return {};
  switch (variable->storage) {
    case Storage::SpecConstant:
      return {{variable->position, fmt::format("'{}' can be specialised later", variable->name)}};
    case Storage::Resource: return {{variable->position, "the host supplies every global that is not 'static'"}};
    default: return {{variable->position, fmt::format("'{}' is not a const with a constant value", variable->name)}};
  }
}

}  // namespace

const Expr* makeLiteral(Context& c, const Type* type, Number number, Position position) {
  Expr* expr = c.addExpr(ExprKind::Literal, type, position);
  expr->number = number;
  return expr;
}

Number convertNumber(Number number, Scalar from, Scalar to) {
  if (to == Scalar::Bool) return {(isFloat(from) ? number.real != 0 : number.integer != 0) ? 1 : 0};
  if (!isFloat(to)) return {isFloat(from) ? truncate(number.real, to) : wrap(number.integer, to)};
  if (isFloat(from)) return number;
  if (from == Scalar::Uint64) return {.real = static_cast<double>(static_cast<uint64_t>(number.integer))};
  return {.real = static_cast<double>(number.integer)};
}

const Expr* foldLiterals(Context& c, Operator op, const Expr& left, const Expr& right, Position position) {
  const Scalar scalar = commonScalar(left.type->scalar, right.type->scalar);
  const Number a = convertNumber(left.number, left.type->scalar, scalar);
  const Number b = convertNumber(right.number, right.type->scalar, scalar);
  if (isComparison(op)) {
    const bool holds = isFloat(scalar) ? compare(op, a.real, b.real) : compare(op, a.integer, b.integer);
    return makeLiteral(c, c.types.scalar(Scalar::Bool), {holds ? 1 : 0}, position);
  }
  const std::optional<Number> result =
      isFloat(scalar) ? foldReals(op, a.real, b.real) : foldIntegers(op, a.integer, b.integer);
  return result ? makeLiteral(c, c.types.scalar(scalar), *result, position) : nullptr;
}

std::optional<Number> tryEvaluate(Context& c, const Expr* expr) {
  if (!expr->isConstant || !expr->type->isSingleNumber()) return std::nullopt;
  if (expr->is(ExprKind::Literal)) return expr->number;
  return c.evaluator.evaluate(*concrete(c, expr));
}

int64_t evaluateInteger(Context& c, const ast::Expr& expr, std::string_view what) {
  const Expr* value = checkExpr(c, expr);
  if (!value->type->isSingleNumber() || isFloat(value->type->scalar)) {
    fail(expr.position, "{} must be an integer, not '{}'", what, spell(concrete(c, value)->type));
  }
  const std::optional<Number> number = tryEvaluate(c, value);
  if (!number) throw Failure(expr.position, fmt::format("{} must be a constant", what), explainNotConstant(*value));
  return number->integer;
}

}  // namespace shadeport::hlsl::sema
