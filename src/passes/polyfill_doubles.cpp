// Functions of one double, from arithmetic and its two words. They need no 64-bit integers, which are a feature apart.
#include "passes/polyfill_recipes.h"

namespace shadeport::passes {
namespace {

using namespace ir;

constexpr uint32_t kSign = 0x80000000;
constexpr uint32_t kExponent = 0x7FF00000;
constexpr uint32_t kFractionBits = 20;  ///< In the high word.

struct Words {
  Inst* low;
  Inst* high;
};

Words wordsOf(Builder& b, Inst* x) {
  Inst* words = named("words", b.bitcast(b.types().vector(b.types().u32(), 2), x));
  return {b.extract(words, 0), b.extract(words, 1)};
}

Inst* fromWords(Builder& b, Words words) {
  return b.bitcast(b.types().number(TypeKind::Float, 64),
                   b.construct(b.types().vector(b.types().u32(), 2), {words.low, words.high}));
}

Inst* exponentField(Builder& b, Words words) { return b.bitAnd(b.shr(words.high, b.u32(kFractionBits)), b.u32(0x7FF)); }

/// Orders sizes as the doubles do, with every NaN above infinity.
Inst* sizeKey(Builder& b, Inst* x) {
  const Words words = wordsOf(b, x);
  Inst* high = b.bitAnd(words.high, b.u32(~kSign));
  return b.bitOr(high, b.op(Op::Min, {words.low, b.u32(1)}));
}

Inst* isNan(Builder& b, const Operands& in) { return b.op(Op::Gt, {sizeKey(b, in[0]), b.u32(kExponent)}); }
Inst* isInf(Builder& b, const Operands& in) { return b.op(Op::Eq, {sizeKey(b, in[0]), b.u32(kExponent)}); }

Inst* trunc(Builder& b, const Operands& in) {
  const Words words = wordsOf(b, in[0]);
  Inst* field = named("field", exponentField(b, words));
  // The bits of a word that stand after the point. `first` is the field at which all of `ones` do.
  const auto fraction = [&](uint32_t ones, uint32_t first) {
    Inst* whole = b.sub(b.op(Op::Max, {field, b.u32(first)}), b.u32(first));
    Inst* some = b.shr(b.u32(ones), b.bitAnd(whole, b.u32(31)));
    return b.select(b.op(Op::Lt, {field, b.u32(first + 32)}), some, b.u32(0));
  };
  Inst* low = named("low", b.bitAnd(words.low, b.invert(fraction(UINT32_MAX, 1023 + kFractionBits))));
  Inst* kept = b.invert(fraction(0xFFFFF, 1023));
  Inst* high = named("high", b.bitAnd(words.high, b.select(b.op(Op::Lt, {field, b.u32(1023)}), b.u32(kSign), kept)));
  return fromWords(b, {low, high});
}

template <Op Overshoots, int Step>
Inst* roundTowards(Builder& b, const Operands& in) {
  Inst* whole = named("whole", b.op(Op::Trunc, in));
  Inst* overshoots = b.op(Overshoots, {whole, in[0]});
  return b.select(overshoots, b.add(whole, like(b, whole, Step)), whole);
}

Inst* roundEven(Builder& b, const Operands& in) {
  Inst* whole = named("whole", b.op(Op::Trunc, in));
  Inst* rest = named("rest", b.op(Op::Abs, {b.sub(in[0], whole)}));
  Inst* half = like(b, whole, 0.5);
  Inst* halved = named("halved", b.mul(whole, half));
  Inst* isOdd = named("odd", b.op(Op::Ne, {b.op(Op::Trunc, {halved}), halved}));
  Inst* isBeyond = b.op(Op::Gt, {rest, half});
  Inst* goesAway = b.bitOr(isBeyond, b.bitAnd(b.op(Op::Eq, {rest, half}), isOdd));
  Inst* step = b.select(b.op(Op::Lt, {in[0], like(b, whole, 0)}), like(b, whole, -1), like(b, whole, 1));
  return b.select(goesAway, b.add(whole, step), whole);
}

Inst* remainder(Builder& b, const Operands& in) {
  return b.sub(in[0], b.mul(in[1], b.op(Op::Trunc, {b.div(in[0], in[1])})));
}

// In two steps, as the power alone may not fit a double although the product does.
Inst* ldexp(Builder& b, const Operands& in) {
  Inst* exponent = b.op(Op::Clamp, {in[1], like(b, in[1], -2044), like(b, in[1], 2046)});
  Inst* biased = named("biased", b.add(b.bitcast(TypeKind::Uint, exponent), b.u32(2046)));
  Inst* first = named("first", b.shr(biased, b.u32(1)));
  const auto power = [&](Inst* field) { return fromWords(b, {b.u32(0), b.shl(field, b.u32(kFractionBits))}); };
  Inst* halfway = b.mul(in[0], power(first));
  return b.mul(halfway, power(b.sub(biased, first)));
}

struct Normalised {
  Inst* isTiny;
  Words words;  ///< Of the value, times 2^54 if it is subnormal.
};

Normalised normalised(Builder& b, Inst* x) {
  Inst* isTiny = named("tiny", b.op(Op::Lt, {b.op(Op::Abs, {x}), like(b, x, 0x1p-1022)}));
  return {isTiny, wordsOf(b, b.select(isTiny, b.mul(x, like(b, x, 0x1p54)), x))};
}

Inst* frexpFraction(Builder& b, const Operands& in) {
  const Words words = normalised(b, in[0]).words;
  Inst* fraction = fromWords(b, {words.low, b.bitOr(b.bitAnd(words.high, b.u32(~kExponent)), b.u32(0x3FE00000))});
  return b.select(b.op(Op::Eq, {in[0], like(b, in[0], 0)}), in[0], fraction);
}

Inst* frexpExponent(Builder& b, const Operands& in) {
  const auto [isTiny, words] = normalised(b, in[0]);
  Inst* field = exponentField(b, words);
  Inst* exponent = b.bitcast(TypeKind::Int, b.sub(field, b.select(isTiny, b.u32(1022 + 54), b.u32(1022))));
  return b.select(b.op(Op::Eq, {in[0], like(b, in[0], 0)}), b.i32(0), exponent);
}

// Scaled to near 1, where a float's root and two of Newton's steps give all the digits.
Inst* sqrt(Builder& b, const Operands& in) {
  Inst* x = in[0];
  const auto rootOfFloat = [&](Inst* value) {
    return b.convert(x->type, b.op(Op::Sqrt, {b.convert(b.types().f32(), value)}));
  };
  Inst* exponent = named("exponent", b.shr(b.op(Op::FrexpExponent, in), b.u32(1)));
  Inst* scaled = named("scaled", b.op(Op::Ldexp, {x, b.mul(exponent, b.i32(-2))}));
  Inst* root = rootOfFloat(scaled);
  for (const char* name : {"rough", "closer"}) {
    named(name, root);
    root = b.mul(like(b, x, 0.5), b.add(root, b.div(scaled, root)));
  }
  Inst* ordinary = named("root", b.op(Op::Ldexp, {root, exponent}));
  Inst* isPositive = b.op(Op::Gt, {x, like(b, x, 0)});
  Inst* isOrdinary = b.bitAnd(isPositive, b.op(Op::Le, {x, like(b, x, 0x1.fffffffffffffp1023)}));
  return b.select(isOrdinary, ordinary, rootOfFloat(x));
}

Inst* inverseSqrt(Builder& b, const Operands& in) { return b.div(like(b, in[0], 1), b.op(Op::Sqrt, in)); }

constexpr Recipe kRecipes[] = {
    {Op::IsNan, "is_nan x", isNan},
    {Op::IsInf, "is_inf x", isInf},
    {Op::Trunc, "trunc x", trunc},
    {Op::Floor, "floor x", roundTowards<Op::Gt, -1>},
    {Op::Ceil, "ceil x", roundTowards<Op::Lt, 1>},
    {Op::RoundEven, "round x", roundEven},
    {Op::Rem, "remainder x y", remainder},
    {Op::Ldexp, "scale_by_power_of_two x exponent", ldexp},
    {Op::FrexpFraction, "frexp_fraction x", frexpFraction},
    {Op::FrexpExponent, "frexp_exponent x", frexpExponent},
    {Op::Sqrt, "sqrt x", sqrt},
    {Op::InverseSqrt, "", inverseSqrt},
};

}  // namespace

std::span<const Recipe> doubleRecipes() { return kRecipes; }

}  // namespace shadeport::passes
