#include "frontend/hlsl/sema/context.h"

namespace shadeport::hlsl::sema {
namespace {

bool isScopedEnum(const Type* type) { return type->is(TypeKind::Enum) && type->record->isScopedEnum; }
bool isArithmetic(const Type* type) { return type->isNumeric() && !isScopedEnum(type); }
bool isPlainLiteral(const Expr* expr) { return expr->is(ExprKind::Literal) && expr->type->isLiteral(); }

[[noreturn]] void failOperands(Context& c, std::string_view symbol, const Expr* left, const Expr* right,
                               Position position) {
  fail(position, "invalid operands for '{}': '{}' and '{}'", symbol, spell(concrete(c, left)->type),
       spell(concrete(c, right)->type));
}

Expr* makeOperation(Context& c, ExprKind kind, Operator op, const Type* type, Position position, Exprs operands) {
  Expr* expr = c.addExpr(kind, type, position, std::move(operands));
  expr->op = op;
  return expr;
}

Scalar scalarFor(Operator op, Scalar left, Scalar right) {
  if (isLogical(op)) return Scalar::Bool;
  if (isShift(op) && left == Scalar::LiteralInt) return right == Scalar::Uint ? Scalar::Uint : Scalar::Int;
  const Scalar scalar = isShift(op) ? left : commonScalar(left, right);
  const bool keepsBool = isBitwise(op) || op == Operator::Eq || op == Operator::Ne;
  return scalar == Scalar::Bool && !keepsBool ? Scalar::Int : scalar;
}

/// The type in which a binary operation is done.
const Type* workTypeFor(Context& c, Operator op, const Expr* left, const Expr* right, Position position) {
  const Type* a = left->type;
  const Type* b = right->type;
  const bool allowed = (isArithmetic(a) && isArithmetic(b)) || (isComparison(op) && a == b && isScopedEnum(a));
  const Type* shape = allowed ? commonShape(a, b) : nullptr;
  if (shape == nullptr || ((isShift(op) || isBitwise(op)) && (isFloat(a->scalar) || isFloat(b->scalar)))) {
    failOperands(c, toString(op), left, right, position);
  }
  // A literal that does not fit in an int keeps its bits when it is shifted.
  const bool isWide = isShift(op) && a->isLiteral() && concrete(c, left)->type->scalar != Scalar::Int;
  return c.types.withScalar(shape, scalarFor(op, isWide ? concrete(c, left)->type->scalar : a->scalar, b->scalar));
}

const Expr* convertOperand(Context& c, const Expr* operand, const Type* type) {
  return convert(c, operand, type, isScopedEnum(operand->type) ? Cast::Explicit : Cast::Implicit);
}

const Expr* convertRight(Context& c, Operator op, const Expr* right, const Type* workType) {
  if (op == Operator::Div || op == Operator::Rem) {
    if (right->is(ExprKind::Literal) && !isFloat(workType->scalar) && right->number.integer == 0) {
      c.warn(right->position, "division by zero");
    }
  }
  if (!isShift(op)) return convertOperand(c, right, workType);
  const Scalar scalar =
      right->type->isLiteral() || right->type->scalar == Scalar::Bool ? Scalar::Uint : right->type->scalar;
  return convert(c, right, right->type->leaves == 1 ? c.types.scalar(scalar) : c.types.withScalar(workType, scalar));
}

const Expr* checkShortCircuit(Context& c, Operator op, const Expr* left, const Expr* right, Position position) {
  if (!left->type->isSingleNumber() || !right->type->isSingleNumber()) {
    fail(position, "in HLSL 2021 '{}' takes scalars; for vectors use {}(), or pass --hlsl-version 2018", toString(op),
         op == Operator::And ? "and" : "or");
  }
  const Type* truth = c.types.scalar(Scalar::Bool);
  return makeOperation(c, ExprKind::ShortCircuit, op, truth, position,
                       {convert(c, left, truth), convert(c, right, truth)});
}

const Type* commonArmType(Context& c, const Expr* ifTrue, const Expr* ifFalse, Position position) {
  const Type* a = ifTrue->type;
  const Type* b = ifFalse->type;
  if (a == b && a->kind <= TypeKind::Resource && !a->isUnbounded()) return a;
  if (derivesFrom(a, b) || derivesFrom(b, a)) return derivesFrom(a, b) ? b : a;
  const Type* shape = isArithmetic(a) && isArithmetic(b) ? commonShape(a, b) : nullptr;
  if (shape == nullptr) failOperands(c, "?:", ifTrue, ifFalse, position);
  return c.types.withScalar(shape, commonScalar(a->scalar, b->scalar));
}

}  // namespace

const Expr* checkUnary(Context& c, Operator op, const Expr* operand, Position position) {
  if (const Expr* call = callOperator(c, toString(op), {operand}, position)) return call;
  if (!isArithmetic(operand->type) || (op == Operator::Complement && isFloat(operand->type->scalar))) {
    fail(position, "invalid operand for '{}': '{}'", toString(op), spell(concrete(c, operand)->type));
  }
  if (isPlainLiteral(operand) && op != Operator::Not) {
    const auto bits = static_cast<uint64_t>(operand->number.integer);
    const uint64_t integer = op == Operator::Sub ? 0 - bits : op == Operator::Complement ? ~bits : bits;
    const double real = op == Operator::Sub ? -operand->number.real : operand->number.real;
    return makeLiteral(c, operand->type, {static_cast<int64_t>(integer), real}, position);
  }
  operand = concrete(c, operand);
  const Scalar own = operand->type->scalar;
  const Type* type = c.types.withScalar(operand->type, op == Operator::Not   ? Scalar::Bool
                                                       : own == Scalar::Bool ? Scalar::Int
                                                                             : own);
  return makeOperation(c, ExprKind::Unary, op, type, position, {convert(c, operand, type)});
}

const Expr* checkBinary(Context& c, Operator op, const Expr* left, const Expr* right, Position position) {
  if (const Expr* call = callOperator(c, toString(op), {left, right}, position)) return call;
  if (left->type->isLiteral() && right->type->isLiteral()) {
    const bool canFold = isPlainLiteral(left) && isPlainLiteral(right);
    if (const Expr* folded = canFold ? foldLiterals(c, op, *left, *right, position) : nullptr) return folded;
    left = concrete(c, left);
  }
  const Type* work = workTypeFor(c, op, left, right, position);
  if (isLogical(op) && c.options.version >= 2021) return checkShortCircuit(c, op, left, right, position);
  const Type* type = isComparison(op) ? c.types.withScalar(work, Scalar::Bool) : work;
  const Expr* result = makeOperation(c, ExprKind::Binary, op, type, position,
                                     {convertOperand(c, left, work), convertRight(c, op, right, work)});
  if (isBitwise(op) && type->scalar == Scalar::Bool) return convert(c, result, c.types.withScalar(type, Scalar::Int));
  // As in DXC, and unlike in C++, `kRead | kWrite` is still an enum.
  const bool staysEnum = left->type == right->type && left->type->is(TypeKind::Enum) && op < Operator::Lt;
  return staysEnum ? convert(c, result, left->type, Cast::Explicit) : result;
}

Expr* checkUpdate(Context& c, Operator op, const Expr* target, const Expr* value, Position position) {
  if (target->type->is(TypeKind::Enum) && value->type != target->type)
    failOperands(c, std::string(toString(op)) + "=", target, value, position);
  const Type* work = c.types.withScalar(target->type, workTypeFor(c, op, target, value, position)->scalar);
  requireWritable(target);
  Expr* update =
      makeOperation(c, ExprKind::Update, op, target->type, position, {target, convertRight(c, op, value, work)});
  update->workType = work;
  return update;
}

const Expr* checkConditional(Context& c, const Expr* condition, const Expr* ifTrue, const Expr* ifFalse,
                             Position position) {
  if (ifTrue->is(ExprKind::HeapEntry) && ifFalse->is(ExprKind::HeapEntry) && ifTrue->index == ifFalse->index) {
    Expr* entry = c.addExpr(ExprKind::HeapEntry, ifTrue->type, position,
                            {checkConditional(c, condition, ifTrue->operands[0], ifFalse->operands[0], position)});
    entry->index = ifTrue->index;
    return entry;
  }
  const Type* type = commonArmType(c, ifTrue, ifFalse, position);
  const bool byComponent = condition->type->isNumeric() && !condition->type->isSingleNumber();
  if (byComponent && c.options.version >= 2021) {
    fail(condition->position,
         "in HLSL 2021 the condition of '?:' must be a scalar; for vectors use select(), or pass --hlsl-version 2018");
  }
  // Before HLSL 2021 both arms are evaluated.
  if (byComponent ||
      (c.options.version < 2021 && type->isNumeric() && !type->isLiteral() && !type->is(TypeKind::Enum))) {
    return callIntrinsic(c, {"select", position}, {condition, ifTrue, ifFalse});
  }
  condition = convert(c, condition, c.types.scalar(Scalar::Bool));
  if (type->isLiteral()) {
    // The arms take their type together, when the result is converted.
    const std::optional<Number> known = tryEvaluate(c, condition);
    const Expr* chosen = known && known->integer != 0 ? ifTrue : ifFalse;
    if (known && isPlainLiteral(chosen)) {
      return makeLiteral(c, type, convertNumber(chosen->number, chosen->type->scalar, type->scalar), position);
    }
    return c.addExpr(ExprKind::Conditional, type, position, {condition, ifTrue, ifFalse});
  }
  return c.addExpr(ExprKind::Conditional, type, position,
                   {condition, convert(c, ifTrue, type), convert(c, ifFalse, type)});
}

}  // namespace shadeport::hlsl::sema
