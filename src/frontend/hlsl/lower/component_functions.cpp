#include <cmath>
#include <numbers>

#include "frontend/hlsl/lower/emitter.h"

namespace shadeport::hlsl::lower {
namespace {

using enum Intrinsic;

/// The all-ones result for "no such bit" must stay all ones in 32 bits.
Inst* bitPosition(ir::Builder& b, Op op, Inst* value, const ir::Type* result) {
  Inst* position = b.op(op, {value});
  return b.convert(result, value->type->scalar()->bits < 32 ? b.bitcast(ir::TypeKind::Int, position) : position);
}

Inst* isFinite(ir::Builder& b, Inst* x) { return b.invert(b.bitOr(b.op(Op::IsNan, {x}), b.op(Op::IsInf, {x}))); }

Inst* isNormal(ir::Builder& b, Inst* x) {
  Inst* bits = b.bitcast(ir::TypeKind::Uint, x);
  Inst* mask = b.number(bits->type, x->type->scalar()->bits == 16 ? 0x7c00 : 0x7f800000);
  Inst* exponent = b.bitAnd(bits, mask);
  return b.bitAnd(b.op(Op::Ne, {exponent, mask}), b.op(Op::Ne, {exponent, b.number(bits->type, 0)}));
}

Inst* derivative(ir::Builder& b, Inst* x, uint32_t axis, bool isFine) {
  return b.op(Op::Derivative, {x}, {axis, isFine ? 1U : 0U});
}

Inst* onScalar(ir::Builder& b, Intrinsic id, const ir::Operands& x) {
  ir::Types& types = b.types();
  switch (id) {
    case AsDouble:
      return b.bitcast(types.number(ir::TypeKind::Float, 64), b.construct(types.vector(types.u32(), 2), x));
    case F16ToF32: return b.extract(b.op(Op::UnpackHalf2x16, x), 0);
    default:
      return b.op(Op::PackHalf2x16, {b.construct(types.vector(types.f32(), 2), {x[0], b.number(types.f32(), 0)})});
  }
}

Inst* onRow(Emitter& e, Intrinsic id, const ir::Operands& row, const ir::Type* result) {
  ir::Builder& b = e.b;
  Inst* x = row[0];
  const auto number = [&](double value) { return b.number(x->type, value); };
  switch (id) {
    case Abs: return x->type->holdsUnsigned() ? x : b.op(Op::Abs, {x});
    case Sign: return b.convert(result, x->type->holdsUnsigned() ? b.op(Op::Ne, {x, number(0)}) : b.op(Op::Sign, {x}));
    case Mad: return b.add(b.mul(x, row[1]), row[2]);
    case Saturate: return b.op(Op::Clamp, {x, number(0), number(1)});
    case Rcp: return b.div(number(1), x);
    case Log10: return b.mul(b.op(Op::Log2, {x}), number(std::numbers::ln2 / std::numbers::ln10));
    case Ldexp: return b.mul(x, b.op(Op::Exp2, {row[1]}));
    case IsFinite: return isFinite(b, x);
    case IsNormal: return isNormal(b, x);
    case CountBits: return b.convert(result, b.op(Op::BitCount, {x}));
    case FirstBitHigh: return bitPosition(b, Op::FindMsb, x, result);
    case FirstBitLow: return bitPosition(b, Op::FindLsb, x, result);
    case ReverseBits: return b.op(Op::BitReverse, {x});
    case Reinterpret: return b.bitcast(result, x);
    case Ddx:
    case DdxFine: return derivative(b, x, 0, id == DdxFine);
    case Ddy:
    case DdyFine: return derivative(b, x, 1, id == DdyFine);
    case Fwidth: {
      Inst* across = b.op(Op::Abs, {derivative(b, x, 0, false)});
      return b.add(across, b.op(Op::Abs, {derivative(b, x, 1, false)}));
    }
    default: return mapComponents(e, row, [&](const ir::Operands& scalars) { return onScalar(b, id, scalars); });
  }
}

/// Result number `which` of a function that has two.
Inst* oneOfTwo(Emitter& e, Intrinsic id, Inst* x, uint32_t which) {
  ir::Builder& b = e.b;
  switch (id) {
    case SinCos: return b.op(which == 0 ? Op::Sin : Op::Cos, {x});
    case Modf: return which == 0 ? b.sub(x, b.op(Op::Trunc, {x})) : b.op(Op::Trunc, {x});
    // On Direct3D the mantissa has no sign.
    case Frexp:
      return which == 0 ? b.op(Op::Abs, {b.op(Op::FrexpFraction, {x})})
                        : b.convert(x->type, b.op(Op::FrexpExponent, {x}));
    default:
      return mapComponents(e, {x}, [&](const ir::Operands& scalar) {
        return b.extract(b.bitcast(b.types().vector(b.types().u32(), 2), scalar[0]), which);
      });
  }
}

Inst* lowerTwoResults(Emitter& e, const IntrinsicCall& call) {
  const Type* type = call.expr.workType;
  const auto result = [&](uint32_t which) {
    return mapRows(e, type, {call.operands[0]},
                   [&](const ir::Operands& row) { return oneOfTwo(e, call.id, row[0], which); });
  };
  Inst* first = result(0);
  Inst* second = result(1);
  if (call.operands.size() == 3) storeConverted(e, call.operands[1], first, type);
  storeConverted(e, call.operands.back(), second, type);
  return first;
}

}  // namespace

Inst* lowerByComponent(Emitter& e, const IntrinsicCall& call) {
  if (call.id >= SinCos) return lowerTwoResults(e, call);
  const Type* type = call.expr.type;
  const ir::Type* row = irType(e.unit, e.types().vector(type->scalar, type->columns));
  return mapRows(e, type, call.operands, [&](const ir::Operands& parts) { return onRow(e, call.id, parts, row); });
}

}  // namespace shadeport::hlsl::lower
