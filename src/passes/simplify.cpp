#include <algorithm>

#include "ir/constant.h"
#include "ir/negate.h"
#include "ir/walk.h"
#include "passes/tidy.h"

namespace shadeport::passes {
namespace {

using namespace ir;

/// The scalar in every component of a vector, if there is one.
Inst* splatSource(Builder& b, Inst* vector) {
  if (!vector->type->is(TypeKind::Vector)) return nullptr;
  const bool isSplat =
      vector->is(Op::Construct) && vector->operands.size() == 1 && vector->operands[0]->type->isScalar();
  return isSplat ? vector->operands[0] : splatConstant(b.module(), vector);
}

bool isNumber(Builder& b, const Inst* value, double number) {
  return value->is(Op::Constant) && value == b.number(value->type, number);
}

/// Looks through the instruction that made the composite. Null if there is nothing to see.
Inst* knownChild(Builder& b, Inst* composite, uint32_t index) {
  while (composite->is(Op::Insert) && composite->literals[0] != index) composite = composite->operands[0];
  const auto childOf = [&](Inst* value, uint32_t at) {
    Inst* known = value->type->isScalar() ? value : knownChild(b, value, at);
    return known != nullptr ? known : b.extract(value, at);
  };
  switch (composite->op) {
    case Op::Constant: return constantChild(b.module(), composite, index);
    case Op::Insert: return composite->operands[1];
    case Op::Swizzle: return childOf(composite->operands[0], composite->literals[index]);
    case Op::Construct:
      if (!composite->type->is(TypeKind::Vector)) return composite->operands[index];
      if (Inst* scalar = splatSource(b, composite)) return scalar;
      for (Inst* part : composite->operands) {
        if (index < part->type->width()) return childOf(part, index);
        index -= part->type->width();
      }
      return nullptr;
    default: return nullptr;
  }
}

/// Joins runs of components from one vector into swizzles.
Inst* simplifyConstruct(Builder& b, const Inst* inst) {
  const Operands& parts = inst->operands;
  if (!inst->type->is(TypeKind::Vector) || parts.size() == 1) return nullptr;
  if (parts[0]->type->isScalar() && std::ranges::count(parts, parts[0]) == std::ssize(parts)) {
    return b.splat(parts[0], inst->type->count);
  }
  const auto sourceOf = [](const Inst* part) {
    return part->is(Op::Extract) && part->operands[0]->type->is(TypeKind::Vector) ? part->operands[0] : nullptr;
  };
  Operands joined;
  for (auto part = parts.begin(); part != parts.end();) {
    Inst* first = *part;
    std::vector<uint32_t> run;
    for (; part != parts.end() && sourceOf(*part) != nullptr && sourceOf(*part) == sourceOf(first); ++part) {
      run.push_back((*part)->literals[0]);
    }
    if (run.empty()) ++part;
    joined.push_back(run.size() > 1 ? b.swizzle(sourceOf(first), run) : first);
  }
  if (joined.size() == 1 && joined[0]->type == inst->type) return joined[0];
  return joined.size() == parts.size() ? nullptr : b.construct(inst->type, joined);
}

/// Inserts that set every child build the value from scratch.
Inst* simplifyInsert(Builder& b, Inst* inst) {
  constexpr uint32_t kMostChildren = 16;
  if (inst->type->childCount() > kMostChildren || inst->type->length != nullptr) return nullptr;
  const Inst* base = inst;
  std::vector<bool> isSet(inst->type->childCount());
  for (; base->is(Op::Insert); base = base->operands[0]) isSet[base->literals[0]] = true;
  if (!base->is(Op::Constant) && !base->is(Op::Construct) && std::ranges::count(isSet, false) > 0) return nullptr;
  Operands children;
  for (uint32_t i = 0; i < isSet.size(); ++i) children.push_back(knownChild(b, inst, i));
  return b.construct(inst->type, children);
}

Inst* simplifySwizzle(Builder& b, const Inst* inst) {
  Inst* source = inst->operands[0];
  if (Inst* scalar = splatSource(b, source)) return b.splat(scalar, inst->type->count);
  if (source->is(Op::Construct) && source->name.empty()) {
    Operands parts;
    for (const uint32_t component : inst->literals) parts.push_back(knownChild(b, source, component));
    Inst* whole = b.construct(inst->type, parts);
    Inst* joined = whole->is(Op::Construct) ? simplifyConstruct(b, whole) : nullptr;
    return joined != nullptr ? joined : whole;
  }
  if (!source->is(Op::Swizzle)) return nullptr;
  std::vector<uint32_t> components;
  for (const uint32_t component : inst->literals) components.push_back(source->literals[component]);
  return b.swizzle(source->operands[0], components);
}

/// Casts the two constants of a choice in place of its result.
Inst* castOfChoice(Builder& b, const Inst* cast) {
  const Inst* choice = cast->operands[0];
  if (!choice->is(Op::Select) || !choice->name.empty() || cast->type->width() != choice->type->width()) return nullptr;
  Inst* ifTrue = fold(b.module(), cast->op, cast->type, {choice->operands[1]});
  Inst* ifFalse = fold(b.module(), cast->op, cast->type, {choice->operands[2]});
  return ifTrue == nullptr || ifFalse == nullptr ? nullptr : b.select(choice->operands[0], ifTrue, ifFalse);
}

/// Moves a cast between signed and unsigned onto the parts of a vector, where that leaves no more casts than before.
Inst* simplifyBitcast(Builder& b, const Inst* inst) {
  Inst* source = inst->operands[0];
  if (source->is(Op::Bitcast)) return b.bitcast(inst->type, source->operands[0]);
  if (Inst* choice = castOfChoice(b, inst)) return choice;
  if (source->is(Op::Convert) && source->name.empty() && source->type->holdsIntegers() && inst->type->holdsIntegers()) {
    // The operand alone decides how it is extended, and wider results differ only in what they are called.
    const Type* narrow = source->operands[0]->type;
    const bool widens = narrow->holdsUnsigned() && narrow->scalar()->bits < source->type->scalar()->bits;
    if (widens && inst->type->width() == narrow->width() && !narrow->packed)
      return b.convert(inst->type, source->operands[0]);
  }
  const bool changesSignOnly = inst->type->holdsIntegers() &&
                               source->type == b.types().withKind(inst->type, source->type->scalar()->kind) &&
                               source->type->holdsIntegers();
  if (!source->is(Op::Construct) || !source->name.empty() || !changesSignOnly || source->type->packed) return nullptr;
  const auto undoes = [&](const Inst* part) {
    return part->is(Op::Bitcast) && part->name.empty() && part->operands[0]->type->scalar() == inst->type->scalar();
  };
  const auto needsCast = [&](const Inst* part) { return !part->is(Op::Constant) && !undoes(part); };
  if (std::ranges::count_if(source->operands, needsCast) > 1) return nullptr;
  Operands parts;
  for (Inst* part : source->operands)
    parts.push_back(undoes(part) ? part->operands[0] : b.bitcast(inst->type->scalar()->kind, part));
  return b.construct(inst->type, parts);
}

Inst* simplifySelect(Builder& b, Inst* inst) {
  Inst*& condition = inst->operands[0];
  Inst* ifTrue = inst->operands[1];
  Inst* ifFalse = inst->operands[2];
  if (inst->type->isScalarOrVector() && condition->type->width() == inst->type->width()) {
    if (isNumber(b, ifTrue, 1) && isZeroConstant(ifFalse)) return b.convert(inst->type, condition);
    if (inst->type->holdsBools() && isZeroConstant(ifFalse)) return b.bitAnd(condition, ifTrue);
    if (inst->type->holdsBools() && isNumber(b, ifTrue, 1)) return b.bitOr(condition, ifFalse);
  }
  if (Inst* scalar = splatSource(b, condition)) condition = scalar;
  if (condition->is(Op::Constant) && condition->type->isScalar()) return condition->bits != 0 ? ifTrue : ifFalse;
  return nullptr;
}

Inst* simplifyArithmetic(Builder& b, Inst* inst) {
  Inst*& left = inst->operands[0];
  Inst*& right = inst->operands[1];
  const bool isShift = inst->is(Op::Shl) || inst->is(Op::Shr);
  if (inst->type->holdsBools()) {
    if (inst->is(Op::Xor) && left->type == right->type) return b.op(Op::Ne, {left, right});
    return nullptr;
  }
  if (Inst* scalar = splatSource(b, right); scalar != nullptr && !left->type->isScalar()) {
    right = scalar;
  } else if (Inst* other = splatSource(b, left); other != nullptr && !right->type->isScalar() && !isShift) {
    left = other;
  }
  if (!inst->type->holdsIntegers()) return nullptr;
  // The result of a shift this far is undefined, but compilers would warn of it.
  if (isShift && right->is(Op::Constant) && right->bits >= inst->type->scalar()->bits) {
    right = b.module().scalarConstant(right->type, right->bits % inst->type->scalar()->bits);
  }
  if (inst->is(Op::And) || inst->is(Op::Rem)) return nullptr;
  const double identity = inst->is(Op::Mul) || inst->is(Op::Div) ? 1 : 0;
  if (isNumber(b, right, identity) && left->type == inst->type) return left;
  const bool commutes = !isShift && !inst->is(Op::Sub) && !inst->is(Op::Div);
  return commutes && isNumber(b, left, identity) && right->type == inst->type ? right : nullptr;
}

/// Nothing unsigned is below zero, and compilers warn of the question.
Inst* simplifyOrder(Builder& b, const Inst* inst) {
  const bool zeroIsRight = inst->is(Op::Lt) || inst->is(Op::Ge);
  if (!inst->operands[0]->type->holdsUnsigned() || !isZeroConstant(inst->operands[zeroIsRight ? 1 : 0])) return nullptr;
  return b.number(inst->type, inst->is(Op::Ge) || inst->is(Op::Le) ? 1 : 0);
}

Inst* simplifyProduct(Builder& b, const Inst* inst) {
  for (size_t side = 0; side < 2; ++side) {
    Inst* other = inst->operands[1 - side];
    if (!inst->operands[side]->is(Op::Transpose) || !other->type->is(TypeKind::Vector)) continue;
    Inst* matrix = inst->operands[side]->operands[0];
    Inst* product = b.op(Op::MatrixProduct, side == 0 ? Operands{other, matrix} : Operands{matrix, other});
    product->flags = inst->flags;
    return product;
  }
  return nullptr;
}

Inst* simplifyInst(Builder& b, Inst* inst) {
  if (Inst* constant = fold(b.module(), inst->op, inst->type, inst->operands, inst->literals)) return constant;
  if (info(inst->op).typing == Typing::Arithmetic) return simplifyArithmetic(b, inst);
  Inst* first = inst->operands.empty() ? nullptr : inst->operands[0];
  switch (inst->op) {
    case Op::Extract: return knownChild(b, first, inst->literals[0]);
    case Op::Construct: return simplifyConstruct(b, inst);
    case Op::Insert: return simplifyInsert(b, inst);
    case Op::Swizzle: return simplifySwizzle(b, inst);
    case Op::Select: return simplifySelect(b, inst);
    case Op::Shl:
    case Op::Shr: return simplifyArithmetic(b, inst);
    case Op::Lt:
    case Op::Le:
    case Op::Gt:
    case Op::Ge: return simplifyOrder(b, inst);
    case Op::Convert: {
      if (Inst* choice = castOfChoice(b, inst)) return choice;
      const bool keepsBits = inst->type->holdsIntegers() && first->type->holdsIntegers() && !inst->type->packed &&
                             !first->type->packed && tightSize(inst->type) == tightSize(first->type);
      return keepsBits ? b.bitcast(inst->type, first->is(Op::Bitcast) ? first->operands[0] : first) : nullptr;
    }
    case Op::Bitcast: return simplifyBitcast(b, inst);
    case Op::Transpose: return first->is(Op::Transpose) ? first->operands[0] : nullptr;
    case Op::MatrixProduct: return simplifyProduct(b, inst);
    case Op::Not: return first->is(Op::Not) || oppositeComparison(first) ? negate(b, first) : nullptr;
    case Op::Any:
    case Op::All: return first->type->isScalar() ? first : nullptr;
    default: return nullptr;
  }
}

}  // namespace

void simplify(Module& module) { rewrite(module, simplifyInst); }

}  // namespace shadeport::passes
