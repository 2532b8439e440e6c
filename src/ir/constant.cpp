#include "ir/constant.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace shadeport::ir {
namespace {

uint64_t halfBits(double value) {
  const uint64_t sign = std::signbit(value) ? 0x8000 : 0;
  const double size = std::fabs(value);
  if (std::isnan(value)) return 0x7E00;
  if (size >= 65520.0) return sign | 0x7C00;
  const int exponent = size < 0x1p-14 ? -14 : std::ilogb(size);
  // The rounded significand includes its leading one, so a carry moves into the exponent by itself.
  const auto significand = static_cast<uint64_t>(std::nearbyint(std::ldexp(size, 10 - exponent)));
  return sign | ((static_cast<uint64_t>(exponent + 14) << 10) + significand);
}

double halfValue(uint64_t bits) {
  const int exponent = static_cast<int>(bits >> 10 & 31);
  const auto fraction = static_cast<double>(bits & 1023);
  double size = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
  if (exponent == 31) size = fraction == 0 ? HUGE_VAL : std::numeric_limits<double>::quiet_NaN();
  return (bits & 0x8000) != 0 ? -size : size;
}

Inst* fill(Module& module, const Type* type, Inst* scalar) {
  if (type->isScalar()) return scalar;
  return module.compositeConstant(type, Operands(type->count, fill(module, type->element, scalar)));
}

}  // namespace

Inst* floatConstant(Module& module, const Type* type, double value) {
  const Type* scalar = type->scalar();
  uint64_t bits = 0;
  if (scalar->is(TypeKind::Bool)) {
    bits = value != 0 ? 1 : 0;
  } else if (!scalar->is(TypeKind::Float)) {
    bits = value < 0 ? static_cast<uint64_t>(static_cast<int64_t>(value)) : static_cast<uint64_t>(value);
  } else if (scalar->bits == 64) {
    bits = std::bit_cast<uint64_t>(value);
  } else {
    bits = scalar->bits == 32 ? std::bit_cast<uint32_t>(static_cast<float>(value)) : halfBits(value);
  }
  return fill(module, type, module.scalarConstant(scalar, bits));
}

Inst* integerConstant(Module& module, const Type* type, int64_t value) {
  if (type->holdsFloats()) return floatConstant(module, type, static_cast<double>(value));
  return fill(module, type, module.scalarConstant(type->scalar(), static_cast<uint64_t>(value)));
}

double floatValue(const Inst* constant) {
  if (constant->type->is(TypeKind::Int)) return static_cast<double>(signedValue(constant));
  if (!constant->type->is(TypeKind::Float)) return static_cast<double>(constant->bits);
  if (constant->type->bits == 64) return std::bit_cast<double>(constant->bits);
  if (constant->type->bits == 16) return halfValue(constant->bits);
  return std::bit_cast<float>(static_cast<uint32_t>(constant->bits));
}

int64_t signedValue(const Inst* constant) {
  const int unused = constant->type->is(TypeKind::Int) ? 64 - constant->type->bits : 0;
  return static_cast<int64_t>(constant->bits << unused) >> unused;
}

Inst* constantChild(Module& module, const Inst* constant, uint32_t index) {
  return constant->operands.empty() ? module.zero(constant->type->child(index)) : constant->operands[index];
}

bool isZeroConstant(const Inst* value) {
  return value->is(Op::Constant) && value->bits == 0 && value->operands.empty();
}

Inst* splatConstant(Module& module, Inst* value) {
  if (!value->is(Op::Constant) || !value->type->isScalarOrVector()) return nullptr;
  if (value->type->isScalar()) return value;
  Inst* first = constantChild(module, value, 0);
  return std::ranges::all_of(value->operands, [&](const Inst* child) { return child == first; }) ? first : nullptr;
}

}  // namespace shadeport::ir
