#include <algorithm>

#include "frontend/hlsl/lower/emitter.h"

namespace shadeport::hlsl::lower {
namespace {

Op operationFor(Operator op, const ir::Type* type) {
  static constexpr Op kOperations[] = {Op::Add, Op::Sub, Op::Mul, Op::Div, Op::Rem, Op::Shl, Op::Shr, Op::And, Op::Or,
                                       Op::Xor, Op::Lt,  Op::Le,  Op::Gt,  Op::Ge,  Op::Eq,  Op::Ne,  Op::And, Op::Or};
  return op == Operator::BitXor && type->holdsBools() ? Op::Ne : kOperations[static_cast<size_t>(op)];
}

/// HLSL uses only the low bits of a shift's count.
Inst* maskCount(Emitter& e, Inst* count, uint32_t bits) {
  if (count->is(Op::And)) {
    const Inst* mask = ir::splatConstant(e.unit.module, count->operands[1]);
    if (mask != nullptr && mask->bits < bits) return count;
  }
  return e.b.bitAnd(count, e.b.number(count->type->scalar(), bits - 1));
}

Inst* applyOperator(Emitter& e, Operator op, const Type* shape, const Place& left, const Place& right) {
  return mapRows(e, shape, {left, right}, [&](const ir::Operands& row) {
    Inst* second = isShift(op) ? maskCount(e, row[1], row[0]->type->scalar()->bits) : row[1];
    return e.b.op(operationFor(op, row[0]->type), {row[0], second});
  });
}

/// Arithmetic in the IR takes a scalar beside a vector, which reads better than the vector of copies.
Place lowerOperand(Emitter& e, const Expr& operand, bool mayBeScalar) {
  const bool isSpread = operand.is(ExprKind::Convert) && operand.operands[0]->type->isSingleNumber();
  if (!mayBeScalar || !isSpread || operand.type->scalar == Scalar::Bool)
    return valuePlace(operand.type, lowerValue(e, operand));
  const Type* scalar = e.types().scalar(operand.type->scalar);
  return valuePlace(scalar, convert(e, lowerValue(e, *operand.operands[0]), operand.operands[0]->type, scalar));
}

Inst* lowerBinary(Emitter& e, const Expr& expr) {
  const bool takesScalar = !isComparison(expr.op) && !isShift(expr.op);
  const Place left = lowerOperand(e, *expr.operands[0], takesScalar);
  const Place right = lowerOperand(e, *expr.operands[1], takesScalar && left.type == expr.type);
  if (left.type != expr.type && right.type != expr.type && takesScalar) {
    return convert(e, applyOperator(e, expr.op, left.type, left, right), left.type, expr.type);
  }
  return applyOperator(e, expr.op, expr.type, left, right);
}

Inst* lowerUnary(Emitter& e, const Expr& expr) {
  Inst* operand = lowerValue(e, *expr.operands[0]);
  if (expr.op == Operator::Add) return operand;
  return mapRows(e, expr.type, {valuePlace(expr.type, operand)},
                 [&](const ir::Operands& row) { return e.b.op(expr.op == Operator::Sub ? Op::Neg : Op::Not, row); });
}

/// True if it is small, and evaluating it when the source would not can do no harm.
bool isHarmless(const Expr& expr, int& budget) {
  if (expr.isConstant && expr.kind <= ExprKind::Variable) return true;
  if (expr.is(ExprKind::Contents)) return expr.operands[0]->is(ExprKind::Variable);
  if (--budget < 0 || expr.type->holdsResources || expr.kind > ExprKind::Intrinsic) return false;
  if (expr.is(ExprKind::Variable)) return expr.variable->storage != Storage::GroupShared;
  if (expr.is(ExprKind::Index) && !expr.operands[1]->isConstant) return false;
  if (expr.is(ExprKind::Intrinsic) && !isPure(expr.intrinsic->id)) return false;
  const bool divides = expr.op == Operator::Div || expr.op == Operator::Rem;
  if (divides && !isFloat(expr.type->scalar)) return false;
  return std::ranges::all_of(expr.operands, [&](const Expr* operand) { return isHarmless(*operand, budget); });
}

bool isHarmless(const Expr& expr) {
  int budget = 16;
  return isHarmless(expr, budget);
}

Inst* lowerShortCircuit(Emitter& e, const Expr& expr) {
  const bool isAnd = expr.op == Operator::And;
  Inst* left = lowerValue(e, *expr.operands[0]);
  const Expr& right = *expr.operands[1];
  if (left->is(Op::Constant)) return (left->bits != 0) == isAnd ? lowerValue(e, right) : left;
  if (isHarmless(right)) return e.b.op(isAnd ? Op::And : Op::Or, {left, lowerValue(e, right)});
  Inst* result = e.b.var(left->type, "", left);
  Inst* soFar = e.b.load(result);
  Inst* branch = e.b.ifElse(isAnd ? soFar : e.b.invert(soFar));
  {
    const auto inside = e.inside(branch->bodies[0]);
    e.b.store(result, lowerValue(e, right));
  }
  return e.b.load(result);
}

Inst* lowerConditional(Emitter& e, const Expr& expr) {
  Inst* condition = lowerValue(e, *expr.operands[0]);
  if (condition->is(Op::Constant)) return lowerValue(e, *expr.operands[condition->bits != 0 ? 1 : 2]);
  const ir::Type* type = irType(e.unit, expr.type);
  if (type->isScalarOrVector() && isHarmless(*expr.operands[1]) && isHarmless(*expr.operands[2])) {
    Inst* ifTrue = lowerValue(e, *expr.operands[1]);
    return e.b.select(condition, ifTrue, lowerValue(e, *expr.operands[2]));
  }
  Inst* result = expr.type->is(TypeKind::Void) ? nullptr : e.b.var(type, "");
  Inst* branch = e.b.ifElse(condition);
  for (size_t arm = 0; arm < 2; ++arm) {
    const auto inside = e.inside(branch->bodies[arm]);
    Inst* value = lowerValue(e, *expr.operands[arm + 1]);
    if (result != nullptr) store(e, pointerPlace(expr.type, result), value);
  }
  return result != nullptr ? e.b.load(result) : nullptr;
}

void notePrecise(Emitter& e, const Expr* target, Inst* value) {
  for (; target->kind >= ExprKind::Member && target->kind <= ExprKind::Swizzle; target = target->operands[0]) {
    if (target->is(ExprKind::Member) && target->operands[0]->type->record->fields[target->index].isPrecise) {
      e.unit.precise.push_back(value);
    }
  }
}

/// As in DXC, the right side is evaluated first.
Inst* lowerAssignment(Emitter& e, const Expr& expr, bool isUsed) {
  const Place right = lowerOperand(e, *expr.operands[1], expr.is(ExprKind::Update) && expr.type->leaves > 1);
  const Place target = lowerPlace(e, *expr.operands[0]);
  Inst* value = right.inst;
  Inst* old = nullptr;
  if (expr.is(ExprKind::Update)) {
    old = load(e, target);
    const Place left = valuePlace(expr.workType, convert(e, old, expr.type, expr.workType));
    value = convert(e, applyOperator(e, expr.op, expr.workType, left, right), expr.workType, expr.type);
  }
  notePrecise(e, expr.operands[0], value);
  store(e, target, value);
  if (expr.givesOldValue) return old;
  return isUsed && target.is(Place::Kind::BitField) ? load(e, target) : value;
}

Inst* lowerLiteral(Emitter& e, const Expr& expr) {
  const ir::Type* type = irType(e.unit, expr.type);
  if (isFloat(expr.type->scalar)) return ir::floatConstant(e.unit.module, type, expr.number.real);
  return ir::integerConstant(e.unit.module, type, expr.number.integer);
}

Inst* lowerAggregate(Emitter& e, const Expr& expr) {
  std::vector<Place> values;
  values.reserve(expr.operands.size());
  for (const Expr* operand : expr.operands) values.push_back(valuePlace(operand->type, lowerValue(e, *operand)));
  return flatten(e, values, expr.type);
}

Inst* lowerComma(Emitter& e, const Expr& expr) {
  const bool hasValue = !expr.type->is(TypeKind::Void);
  for (size_t i = 0; i + (hasValue ? 1 : 0) < expr.operands.size(); ++i) lowerDiscarded(e, *expr.operands[i]);
  return hasValue ? lowerValue(e, *expr.operands.back()) : nullptr;
}

}  // namespace

Inst* lowerValue(Emitter& e, const Expr& expr) {
  const auto here = e.at(expr.position);
  switch (expr.kind) {
    case ExprKind::Literal: return expr.type->isNumeric() ? lowerLiteral(e, expr) : nullptr;
    case ExprKind::Convert: return convert(e, lowerValue(e, *expr.operands[0]), expr.operands[0]->type, expr.type);
    case ExprKind::Aggregate: return lowerAggregate(e, expr);
    case ExprKind::Unary: return lowerUnary(e, expr);
    case ExprKind::Binary: return lowerBinary(e, expr);
    case ExprKind::ShortCircuit: return lowerShortCircuit(e, expr);
    case ExprKind::Conditional: return lowerConditional(e, expr);
    case ExprKind::Intrinsic: return lowerIntrinsic(e, expr);
    case ExprKind::Assign:
    case ExprKind::Update: return lowerAssignment(e, expr, true);
    case ExprKind::Comma: return lowerComma(e, expr);
    case ExprKind::Call: return lowerCall(e, expr);
    case ExprKind::HeapEntry: return nullptr;
    default: return load(e, lowerPlace(e, expr));
  }
}

void lowerDiscarded(Emitter& e, const Expr& expr) {
  const auto here = e.at(expr.position);
  if (expr.is(ExprKind::Assign) || expr.is(ExprKind::Update)) {
    lowerAssignment(e, expr, false);
  } else {
    lowerPlace(e, expr);
  }
}

}  // namespace shadeport::hlsl::lower
