#include "ir/constant.h"
#include "passes/polyfill_recipes.h"

namespace shadeport::passes {
namespace {

using namespace ir;

uint32_t bitsIn(const Inst* value) { return value->type->scalar()->bits; }

/// The 32-bit halves of a 64-bit integer.
struct Halves {
  Inst* low;
  Inst* high;
};

Halves halvesOf(Builder& b, Inst* value) {
  const Type* half = unsignedLike(b, value->type, 32);
  Inst* low = named("low", b.convert(half, value));
  return {low, named("high", b.convert(half, b.shr(value, b.u32(32))))};
}

Inst* bitCount(Builder& b, const Operands& in) {
  const Halves halves = halvesOf(b, in[0]);
  Inst* low = b.op(Op::BitCount, {halves.low});
  return b.convert(in[0]->type, b.add(low, b.op(Op::BitCount, {halves.high})));
}

Inst* bitReverse(Builder& b, const Operands& in) {
  const Halves halves = halvesOf(b, in[0]);
  const auto reversed = [&](Inst* half) {
    return b.convert(unsignedLike(b, half->type, 64), b.op(Op::BitReverse, {half}));
  };
  Inst* high = b.shl(reversed(halves.low), b.u32(32));
  return b.bitcast(in[0]->type, b.bitOr(high, reversed(halves.high)));
}

Inst* findLsb(Builder& b, const Operands& in) {
  Inst* bits = b.bitcast(TypeKind::Uint, in[0]);
  return b.bitcast(in[0]->type, b.op(Op::FindMsb, {b.bitAnd(bits, b.sub(like(b, bits, 0), bits))}));
}

/// Of a signed value by way of the unsigned search, and of a 64-bit one by halves.
Inst* findMsb(Builder& b, const Operands& in) {
  if (in[0]->type->holdsSigned()) {
    Inst* unlikeSign = b.op(Op::Xor, {in[0], b.shr(in[0], b.i32(static_cast<int32_t>(bitsIn(in[0])) - 1))});
    return b.bitcast(in[0]->type, b.op(Op::FindMsb, {b.bitcast(TypeKind::Uint, unlikeSign)}));
  }
  const Halves halves = halvesOf(b, in[0]);
  Inst* isHigh = b.op(Op::Ne, {halves.high, like(b, halves.high, 0)});
  Inst* inHigh = b.add(b.op(Op::FindMsb, {halves.high}), b.u32(32));
  Inst* found = b.select(isHigh, inHigh, b.op(Op::FindMsb, {halves.low}));
  return b.convert(in[0]->type, b.bitcast(TypeKind::Int, found));
}

/// `bits - amount`, as a shift that is defined for an amount of 0 too.
Inst* rest(Builder& b, uint32_t bits, Inst* amount) { return b.bitAnd(b.sub(b.u32(bits), amount), b.u32(bits - 1)); }

Inst* bitFieldExtract(Builder& b, const Operands& in) {
  const uint32_t bits = bitsIn(in[0]);
  Inst* atTop = b.shl(in[0], rest(b, bits, b.add(in[1], in[2])));
  Inst* field = b.shr(atTop, rest(b, bits, in[2]));
  return b.select(b.op(Op::Eq, {in[2], b.u32(0)}), like(b, field, 0), field);
}

Inst* bitFieldInsert(Builder& b, const Operands& in) {
  const uint32_t bits = bitsIn(in[0]);
  Inst* shift = named("shift", b.bitAnd(in[2], b.u32(bits - 1)));
  Inst* all = integerConstant(b.module(), b.types().number(TypeKind::Uint, bits), -1);
  Inst* ones = b.shl(b.shr(all, rest(b, bits, in[3])), shift);
  Inst* mask = named(
      "mask", b.bitcast(in[0]->type->scalar(), b.select(b.op(Op::Eq, {in[3], b.u32(0)}), like(b, ones, 0), ones)));
  Inst* kept = b.bitAnd(in[0], b.invert(mask));
  return b.bitOr(kept, b.bitAnd(b.shl(in[1], shift), mask));
}

// By halves, so that no wider type is needed.
Inst* mulHigh(Builder& b, const Operands& in) {
  const uint32_t bits = bitsIn(in[0]);
  Inst* x = b.bitcast(TypeKind::Uint, in[0]);
  Inst* y = b.bitcast(TypeKind::Uint, in[1]);
  if (in[0]->type->holdsSigned()) {
    const auto ifNegative = [&](Inst* test, Inst* value) {
      return b.bitAnd(b.bitcast(TypeKind::Uint, b.shr(test, b.i32(static_cast<int32_t>(bits) - 1))), value);
    };
    Inst* high = b.op(Op::MulHigh, {x, y});
    high = b.sub(high, ifNegative(in[0], y));
    return b.bitcast(TypeKind::Int, b.sub(high, ifNegative(in[1], x)));
  }
  const auto low = [&](Inst* value) { return b.bitAnd(value, scalarLike(b, value, UINT64_MAX >> (64 - bits / 2))); };
  const auto high = [&](Inst* value) { return b.shr(value, b.u32(bits / 2)); };
  const std::array halves = {named("a_low", low(x)), named("a_high", high(x)), named("b_low", low(y)),
                             named("b_high", high(y))};
  Inst* carry = high(b.mul(halves[0], halves[2]));
  Inst* first = named("first", b.add(b.mul(halves[1], halves[2]), carry));
  Inst* firstLow = low(first);
  Inst* second = b.add(b.mul(halves[0], halves[3]), firstLow);
  Inst* top = b.mul(halves[1], halves[3]);
  top = b.add(top, high(first));
  return b.add(top, high(second));
}

Inst* addSaturate(Builder& b, const Operands& in) {
  Inst* sum = named("sum", b.add(in[0], in[1]));
  if (sum->type->holdsUnsigned()) return b.select(b.op(Op::Lt, {sum, in[0]}), like(b, sum, -1), sum);
  Inst* unlikeFirst = b.op(Op::Xor, {sum, in[0]});
  Inst* overflows = b.op(Op::Lt, {b.bitAnd(unlikeFirst, b.op(Op::Xor, {sum, in[1]})), like(b, sum, 0)});
  Inst* largest = scalarLike(b, sum, UINT64_MAX >> (65 - bitsIn(sum)));
  return b.select(overflows, b.op(Op::Xor, {b.shr(in[0], b.u32(bitsIn(sum) - 1)), largest}), sum);
}

template <uint32_t Count>
Inst* packFields(Builder& b, Inst* fields) {
  Inst* word = b.extract(fields, 0);
  for (uint32_t i = 1; i < Count; ++i) word = b.bitOr(word, b.shl(b.extract(fields, i), b.u32(i * 32 / Count)));
  return word;
}

template <uint32_t Count, bool Signed>
constexpr double kNormScale = (1U << (32 / Count - (Signed ? 1 : 0))) - 1;

template <uint32_t Count, bool Signed>
Inst* packNorm(Builder& b, const Operands& in) {
  Inst* clamped = b.op(Op::Clamp, {in[0], like(b, in[0], Signed ? -1 : 0), like(b, in[0], 1)});
  Inst* rounded = b.op(Op::RoundEven, {b.mul(clamped, like(b, in[0], kNormScale<Count, Signed>))});
  Inst* fields = b.convert(b.types().withKind(rounded->type, Signed ? TypeKind::Int : TypeKind::Uint), rounded);
  if (Signed) fields = b.bitAnd(b.bitcast(TypeKind::Uint, fields), b.u32(UINT32_MAX >> (32 - 32 / Count)));
  return packFields<Count>(b, named("fields", fields));
}

template <uint32_t Count, bool Signed>
Inst* unpackNorm(Builder& b, const Operands& in) {
  Inst* fields = unpackFields(b, in[0], Count, Signed ? TypeKind::Int : TypeKind::Uint);
  Inst* whole = b.convert(b.types().withKind(fields->type, TypeKind::Float), fields);
  Inst* scaled = b.div(whole, like(b, whole, kNormScale<Count, Signed>));
  return Signed ? b.op(Op::Max, {scaled, like(b, scaled, -1)}) : scaled;
}

// Rounds to nearest even. Adding 0.5 lines a subnormal half's digits up with a float's last ones.
Inst* packHalf(Builder& b, const Operands& in) {
  Inst* bits = named("bits", b.bitcast(TypeKind::Uint, in[0]));
  Inst* size = named("size", b.bitAnd(bits, b.u32(0x7FFFFFFF)));
  Inst* lifted = b.add(b.bitcast(TypeKind::Float, size), like(b, in[0], 0.5));
  lifted->flags |= kPrecise;
  Inst* subnormal = named("subnormal", b.sub(b.bitcast(TypeKind::Uint, lifted), b.u32(0x3F000000)));
  Inst* odd = b.bitAnd(b.shr(size, b.u32(13)), b.u32(1));
  Inst* normal = b.shr(b.add(b.sub(size, b.u32(0x38000000 - 0xFFF)), odd), b.u32(13));
  normal = b.op(Op::Min, {normal, like(b, bits, 0x7C00)});
  Inst* finite = b.select(b.op(Op::Lt, {size, like(b, bits, 0x38800000)}), subnormal, normal);
  Inst* magnitude = b.select(b.op(Op::Gt, {size, like(b, bits, 0x7F800000)}), like(b, bits, 0x7E00), finite);
  return packFields<2>(b, named("halves", b.bitOr(magnitude, b.bitAnd(b.shr(bits, b.u32(16)), b.u32(0x8000)))));
}

Inst* unpackHalf(Builder& b, const Operands& in) {
  Inst* halves = named("halves", unpackFields(b, in[0], 2, TypeKind::Uint));
  Inst* size = named("size", b.bitAnd(halves, b.u32(0x7FFF)));
  Inst* units = b.convert(b.types().withKind(size->type, TypeKind::Float), size);
  Inst* subnormal = b.bitcast(TypeKind::Uint, b.mul(units, like(b, units, 0x1p-24)));
  Inst* bias =
      b.select(b.op(Op::Ge, {size, like(b, size, 0x7C00)}), like(b, size, 0x70000000), like(b, size, 0x38000000));
  Inst* normal = b.add(b.shl(size, b.u32(13)), bias);
  Inst* magnitude = b.select(b.op(Op::Lt, {size, like(b, size, 0x400)}), subnormal, normal);
  return b.bitcast(TypeKind::Float, b.bitOr(magnitude, b.shl(b.bitAnd(halves, b.u32(0x8000)), b.u32(16))));
}

constexpr Recipe kRecipes[] = {
    {Op::BitCount, "count_bits64 x", bitCount},
    {Op::BitReverse, "reverse_bits64 x", bitReverse},
    {Op::AddSaturate, "add_saturating a b", addSaturate},
    {Op::FindLsb, "find_lsb x", findLsb},
    {Op::FindMsb, "find_msb x", findMsb},
    {Op::BitFieldExtract, "bitfield_extract base offset count", bitFieldExtract},
    {Op::BitFieldInsert, "bitfield_insert base field offset count", bitFieldInsert},
    {Op::MulHigh, "mul_high a b", mulHigh},
    {Op::PackSnorm4x8, "pack_snorm4x8 v", packNorm<4, true>},
    {Op::PackUnorm4x8, "pack_unorm4x8 v", packNorm<4, false>},
    {Op::PackSnorm2x16, "pack_snorm2x16 v", packNorm<2, true>},
    {Op::PackUnorm2x16, "pack_unorm2x16 v", packNorm<2, false>},
    {Op::UnpackSnorm4x8, "unpack_snorm4x8 word", unpackNorm<4, true>},
    {Op::UnpackUnorm4x8, "unpack_unorm4x8 word", unpackNorm<4, false>},
    {Op::UnpackSnorm2x16, "unpack_snorm2x16 word", unpackNorm<2, true>},
    {Op::UnpackUnorm2x16, "unpack_unorm2x16 word", unpackNorm<2, false>},
    {Op::PackHalf2x16, "pack_half2x16 v", packHalf},
    {Op::UnpackHalf2x16, "unpack_half2x16 word", unpackHalf},
};

}  // namespace

Inst* unpackFields(Builder& b, Inst* word, uint32_t count, TypeKind kind) {
  Operands shifts;
  for (uint32_t i = 1; i <= count; ++i) shifts.push_back(b.u32(32 - i * 32 / count));
  Inst* copies = b.splat(word, count);
  return b.shr(b.bitcast(kind, b.shl(copies, b.construct(copies->type, shifts))), b.u32(32 - 32 / count));
}

std::span<const Recipe> bitRecipes() { return kRecipes; }

}  // namespace shadeport::passes
