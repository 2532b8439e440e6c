#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

#include "ir/constant.h"

namespace shadeport::ir {
namespace {

/// A larger all-zero array is not spelt out to change one element.
constexpr uint32_t kLargestFoldedInsert = 256;

template <typename T>
std::optional<bool> compare(Op op, T a, T b) {
  switch (op) {
    case Op::Eq: return a == b;
    case Op::Ne: return a != b;
    case Op::Lt: return a < b;
    case Op::Le: return a <= b;
    case Op::Gt: return a > b;
    case Op::Ge: return a >= b;
    default: return std::nullopt;
  }
}

std::optional<bool> compare(Op op, const Inst* a, const Inst* b) {
  if (a->type->holdsFloats()) return compare(op, floatValue(a), floatValue(b));
  return a->type->holdsSigned() ? compare(op, signedValue(a), signedValue(b)) : compare(op, a->bits, b->bits);
}

std::optional<uint64_t> divide(Op op, const Inst* a, const Inst* b) {
  if (b->bits == 0) return std::nullopt;
  if (!a->type->holdsSigned()) return op == Op::Div ? a->bits / b->bits : a->bits % b->bits;
  const int64_t x = signedValue(a);
  const int64_t y = signedValue(b);
  if (y == -1) return op == Op::Div ? 0 - a->bits : 0;
  if (op == Op::Div) return x / y;
  const int64_t remainder = x % y;
  return op == Op::Mod && remainder != 0 && (remainder < 0) != (y < 0) ? remainder + y : remainder;
}

std::optional<uint64_t> integerResult(Op op, const Inst* a, const Inst* b) {
  switch (op) {
    case Op::Add: return a->bits + b->bits;
    case Op::Sub: return a->bits - b->bits;
    case Op::Mul: return a->bits * b->bits;
    case Op::Div:
    case Op::Rem:
    case Op::Mod: return divide(op, a, b);
    case Op::Neg: return 0 - a->bits;
    case Op::Abs: return a->type->holdsSigned() && signedValue(a) < 0 ? 0 - a->bits : a->bits;
    case Op::And: return a->bits & b->bits;
    case Op::Or: return a->bits | b->bits;
    case Op::Xor: return a->bits ^ b->bits;
    case Op::Not: return a->type->holdsBools() ? a->bits ^ 1 : ~a->bits;
    case Op::Min: return compare(Op::Lt, a, b) == true ? a->bits : b->bits;
    case Op::Max: return compare(Op::Gt, a, b) == true ? a->bits : b->bits;
    case Op::BitCount: return std::popcount(a->bits);
    case Op::Shl:
    case Op::Shr:
      if (b->bits >= a->type->bits) return std::nullopt;
      if (op == Op::Shl) return a->bits << b->bits;
      return a->type->holdsSigned() ? static_cast<uint64_t>(signedValue(a) >> b->bits) : a->bits >> b->bits;
    default: return std::nullopt;
  }
}

// A double has more than twice a float's digits, so rounding these results again changes nothing.
std::optional<double> floatResult(Op op, double a, double b) {
  switch (op) {
    case Op::Add: return a + b;
    case Op::Sub: return a - b;
    case Op::Mul: return a * b;
    case Op::Div: return a / b;
    case Op::Neg: return -a;
    case Op::Abs: return std::fabs(a);
    case Op::Floor: return std::floor(a);
    case Op::Ceil: return std::ceil(a);
    case Op::Trunc: return std::trunc(a);
    case Op::Min: return std::fmin(a, b);
    case Op::Max: return std::fmax(a, b);
    default: return std::nullopt;
  }
}

Inst* convert(Module& module, const Type* type, const Inst* value) {
  if (!value->type->holdsFloats()) {
    if (!type->holdsFloats()) return module.scalarConstant(type, static_cast<uint64_t>(signedValue(value)));
    if (type->bits != 32) return floatConstant(module, type, floatValue(value));
    const bool isSigned = value->type->holdsSigned();
    return floatConstant(module, type,
                         isSigned ? static_cast<float>(signedValue(value)) : static_cast<float>(value->bits));
  }
  const double number = floatValue(value);
  if (type->holdsIntegers()) {
    const double end = std::ldexp(1.0, type->bits - (type->holdsSigned() ? 1 : 0));
    const bool fits = std::trunc(number) >= (type->holdsSigned() ? -end : 0) && number < end;
    if (!fits) return nullptr;
  }
  return floatConstant(module, type, number);
}

Inst* foldScalar(Module& module, Op op, const Type* type, const Operands& operands) {
  const Inst* a = operands.front();
  const Inst* b = operands.back();
  if (op == Op::Convert) return convert(module, type, a);
  if (op == Op::Bitcast) return module.scalarConstant(type, a->bits);
  if (op == Op::Select) return operands[a->bits != 0 ? 1 : 2];
  if (const auto holds = compare(op, a, b)) return module.scalarConstant(type, *holds ? 1 : 0);
  if (a->type->holdsFloats()) {
    const auto result = floatResult(op, floatValue(a), floatValue(b));
    return result ? floatConstant(module, type, *result) : nullptr;
  }
  const auto result = integerResult(op, a, b);
  return result ? module.scalarConstant(type, *result) : nullptr;
}

Inst* foldByComponent(Module& module, Op op, const Type* type, const Operands& operands) {
  const bool sameShape = std::ranges::all_of(operands, [&](const Inst* operand) {
    const bool mayBroadcast = op != Op::Bitcast && operand->type->isScalar();
    return mayBroadcast || (operand->type->isScalarOrVector() && operand->type->width() == type->width());
  });
  if (!type->isScalarOrVector() || !sameShape) return nullptr;
  Operands components;
  for (uint32_t i = 0; i < type->width(); ++i) {
    Operands scalars;
    for (Inst* operand : operands) {
      scalars.push_back(operand->type->isScalar() ? operand : constantChild(module, operand, i));
    }
    components.push_back(foldScalar(module, op, type->scalar(), scalars));
    if (components.back() == nullptr) return nullptr;
  }
  return type->isScalar() ? components[0] : module.compositeConstant(type, components);
}

Operands childrenOf(Module& module, const Inst* constant) {
  Operands children;
  for (uint32_t i = 0; i < constant->type->childCount(); ++i) children.push_back(constantChild(module, constant, i));
  return children;
}

Inst* foldConstruct(Module& module, const Type* type, const Operands& parts) {
  if (!type->is(TypeKind::Vector)) return module.compositeConstant(type, parts);
  Operands components;
  for (Inst* part : parts) {
    for (Inst* scalar : part->type->isScalar() ? Operands{part} : childrenOf(module, part)) {
      components.push_back(scalar);
    }
  }
  components.resize(type->count, Operands(components).front());
  return module.compositeConstant(type, components);
}

}  // namespace

Inst* fold(Module& module, Op op, const Type* type, const Operands& operands, std::span<const uint32_t> literals) {
  const bool allConstant = std::ranges::all_of(operands, [](const Inst* value) { return value->is(Op::Constant); });
  if (operands.empty() || !allConstant || info(op).effects != kPure) return nullptr;
  Inst* first = operands[0];
  switch (op) {
    case Op::Construct: return foldConstruct(module, type, operands);
    case Op::Extract: return constantChild(module, first, literals[0]);
    case Op::Insert: {
      if (type->childCount() > kLargestFoldedInsert) return nullptr;
      Operands children = childrenOf(module, first);
      children[literals[0]] = operands[1];
      return module.compositeConstant(type, children);
    }
    case Op::Swizzle: {
      Operands components;
      for (const uint32_t index : literals) components.push_back(constantChild(module, first, index));
      return module.compositeConstant(type, components);
    }
    case Op::Any: return module.scalarConstant(type, isZeroConstant(first) ? 0 : 1);
    case Op::All: return module.scalarConstant(type, first == integerConstant(module, first->type, 1) ? 1 : 0);
    case Op::Select:
      if (first->type->isScalar()) return operands[first->bits != 0 ? 1 : 2];
      [[fallthrough]];
    default: return foldByComponent(module, op, type, operands);
  }
}

}  // namespace shadeport::ir
