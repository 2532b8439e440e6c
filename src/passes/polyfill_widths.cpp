// The polyfills that move between widths: narrow operations done in 32 bits, conversions, bit casts and dot products.
#include <fmt/format.h>

#include "ir/constant.h"
#include "passes/helpers.h"
#include "passes/polyfill_recipes.h"
#include "support/diagnostics.h"

namespace shadeport::passes {
namespace {

using namespace ir;

/// For an operation whose low bits depend only on the low bits of its operands.
Inst* lowBitsOf(Builder& b, Inst* value) {
  const Inst* source = value->is(Op::Convert) && value->name.empty() ? value->operands[0] : nullptr;
  const bool wasJustNarrowed = source != nullptr && source->type->holdsIntegers() && source->type->scalar()->bits == 32;
  return b.convert(unsignedLike(b, value->type, 32), wasJustNarrowed ? value->operands[0] : value);
}

Inst* widened(Builder& b, Inst* value) {
  return isNarrow(value->type) ? b.convert(withBits(b, value->type, 32), value) : value;
}

Inst* widenOperand(Builder& b, const Inst* inst, size_t index) {
  Inst* value = inst->operands[index];
  if (!isNarrow(value->type) || value->type->holdsFloats()) return widened(b, value);
  switch (inst->op) {
    case Op::Add:
    case Op::Sub:
    case Op::Mul:
    case Op::Neg:
    case Op::And:
    case Op::Or:
    case Op::Xor:
    case Op::Not: return lowBitsOf(b, value);
    case Op::Shl: return index == 0 ? lowBitsOf(b, value) : widened(b, value);
    case Op::BitCount:
    case Op::BitReverse:
    case Op::FindLsb:
    case Op::BitFieldInsert: return widened(b, b.bitcast(TypeKind::Uint, value));
    default: return widened(b, value);
  }
}

Inst* computeIn32Bits(Builder& b, const Inst* inst) {
  const uint32_t bits = inst->operands[0]->type->scalar()->bits;
  Operands in;
  for (size_t i = 0; i < inst->operands.size(); ++i) in.push_back(widenOperand(b, inst, i));
  const Type* wide = in[0]->type;
  Inst* result = nullptr;
  if (inst->is(Op::MulHigh)) {
    result = b.shr(b.mul(in[0], in[1]), b.u32(bits));
  } else if (inst->is(Op::AddSaturate)) {
    const int64_t largest = (int64_t{1} << (wide->holdsSigned() ? bits - 1 : bits)) - 1;
    result =
        b.op(Op::Clamp, {b.add(in[0], in[1]), integerConstant(b.module(), wide, wide->holdsSigned() ? ~largest : 0),
                         integerConstant(b.module(), wide, largest)});
  } else if (inst->is(Op::Neg) && wide->holdsUnsigned()) {
    result = b.sub(b.u32(0), in[0]);
  } else {
    result = b.op(inst->op, in, inst->literals);
    if (!result->is(Op::Constant)) result->flags |= inst->flags & kPrecise;
  }
  if (inst->is(Op::BitReverse)) result = b.shr(result, b.u32(32 - bits));
  return b.convert(inst->type, result);
}

/// Towards zero, with the last bit set if that was inexact. Rounding this again gives what rounding once would.
Inst* roundToOdd(Builder& b, const Operands& in) {
  Inst* nearest = named("nearest", b.convert(withBits(b, in[0]->type, 32), in[0]));
  Inst* back = named("back", b.convert(in[0]->type, nearest));
  Inst* bits = b.bitcast(TypeKind::Uint, nearest);
  Inst* size = b.op(Op::Abs, {back});
  Inst* below = b.sub(bits, b.convert(bits->type, b.op(Op::Gt, {size, b.op(Op::Abs, in)})));
  return b.bitcast(TypeKind::Float, b.bitOr(below, b.convert(bits->type, b.op(Op::Ne, {back, in[0]}))));
}

Inst* convertThrough32Bits(Builder& b, const Inst* inst, Helpers& helpers) {
  Inst* value = inst->operands[0];
  if (isNarrow(inst->type) && inst->type->holdsFloats() && value->type == withBits(b, inst->type, 64)) {
    return b.convert(inst->type, helpers.call(b, "round_to_odd x", {value}, roundToOdd));
  }
  const Type* between = withBits(b, isNarrow(value->type) ? value->type : inst->type, 32);
  if (between == inst->type || between == value->type) throw InternalError("a target must convert to 32 bits and back");
  return b.convert(inst->type, b.convert(between, value));
}

/// The parts of an unsigned scalar, lowest first.
Inst* split(Builder& b, Inst* whole, const Type* type) {
  Inst* copies = b.splat(widened(b, whole), type->count);
  Operands shifts;
  for (uint32_t i = 0; i < type->count; ++i) shifts.push_back(scalarLike(b, copies, uint64_t{i} * type->element->bits));
  const Type* integers = type->holdsFloats() ? b.types().withKind(type, TypeKind::Uint) : type;
  return b.bitcast(type, b.convert(integers, b.shr(copies, b.construct(copies->type, shifts))));
}

Inst* join(Builder& b, Inst* parts) {
  const uint32_t bits = parts->type->scalar()->bits;
  const uint32_t total = bits * parts->type->count;
  Inst* fields = b.convert(unsignedLike(b, parts->type, std::max(total, 32U)), b.bitcast(TypeKind::Uint, parts));
  if (fields != parts) named("fields", fields);
  Inst* whole = b.extract(fields, 0);
  for (uint32_t i = 1; i < parts->type->count; ++i)
    whole = b.bitOr(whole, b.shl(b.extract(fields, i), b.u32(i * bits)));
  return b.convert(unsignedLike(b, whole->type, total), whole);
}

/// One wide component at a time, so that a target can keep its own cast between a scalar and a vector.
Inst* reshape(Builder& b, const Type* type, Inst* value, Helpers& helpers) {
  const uint32_t from = value->type->width();
  const uint32_t to = type->width();
  if (from == to) throw InternalError("a target must cast between numbers of one width");
  if (from == 1) {
    return helpers.call(b, fmt::format("unpack_{}x{} whole", toString(type->element), to),
                        {b.bitcast(TypeKind::Uint, value)},
                        [&](Builder& inside, const Operands& in) { return split(inside, in[0], type); });
  }
  if (to == 1) {
    return b.bitcast(type, helpers.call(b, fmt::format("pack{} parts", type->bits), {value},
                                        [](Builder& inside, const Operands& in) { return join(inside, in[0]); }));
  }
  Operands parts;
  for (uint32_t i = 0; i < 2; ++i) {
    parts.push_back(from < to ? b.bitcast(b.types().vector(type->scalar(), 2), b.extract(value, i))
                              : b.bitcast(type->scalar(), b.swizzle(value, {2 * i, 2 * i + 1})));
  }
  return b.construct(type, parts);
}

Inst* sumOfProducts(Builder& b, Inst* x, Inst* y) {
  Inst* products = named("products", b.mul(x, y));
  Inst* total = b.extract(products, 0);
  for (uint32_t i = 1; i < products->type->count; ++i) total = b.add(total, b.extract(products, i));
  return total;
}

Inst* integerDot(Builder& b, const Inst* inst, Helpers& helpers) {
  const bool isWide = inst->type->bits == 64;
  const Type* lanes = unsignedLike(b, inst->operands[0]->type, isWide ? 64 : 32);
  Inst* x = b.convert(lanes, inst->operands[0]);
  Inst* y = b.convert(lanes, inst->operands[1]);
  return b.convert(inst->type, helpers.call(b, "integer_dot a b", {x, y}, [](Builder& inside, const Operands& in) {
    return sumOfProducts(inside, in[0], in[1]);
  }));
}

Inst* packedDot(Builder& b, const Inst* inst, Helpers& helpers) {
  const auto kindOf = [&](size_t side) { return inst->literals[side] != 0 ? TypeKind::Int : TypeKind::Uint; };
  const auto nameOf = [&](size_t side) { return inst->literals[side] != 0 ? "i8" : "u8"; };
  const std::string signature = fmt::format("dot4_{}_{} a b", nameOf(0), nameOf(1));
  return b.convert(inst->type, helpers.call(b, signature, inst->operands, [&](Builder& inside, const Operands& in) {
    Inst* x = inside.bitcast(TypeKind::Uint, named("a_bytes", unpackFields(inside, in[0], 4, kindOf(0))));
    Inst* y = inside.bitcast(TypeKind::Uint, named("b_bytes", unpackFields(inside, in[1], 4, kindOf(1))));
    // The sum is small enough for an int, whatever the signs.
    return inside.bitcast(TypeKind::Int, sumOfProducts(inside, x, y));
  }));
}

}  // namespace

Inst* changeWidths(Builder& b, const Inst* inst, Helpers& helpers) {
  switch (inst->op) {
    case Op::Convert: return convertThrough32Bits(b, inst, helpers);
    case Op::Bitcast: return reshape(b, inst->type, inst->operands[0], helpers);
    case Op::IntegerDot: return integerDot(b, inst, helpers);
    case Op::PackedDot: return packedDot(b, inst, helpers);
    default: break;
  }
  const bool isOfMatrices = inst->op >= Op::MatrixScale && inst->op <= Op::Inverse;
  return isNarrow(inst->operands[0]->type) && !isOfMatrices ? computeIn32Bits(b, inst) : nullptr;
}

}  // namespace shadeport::passes
