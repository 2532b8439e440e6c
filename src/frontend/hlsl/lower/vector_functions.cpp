#include "frontend/hlsl/lower/emitter.h"

namespace shadeport::hlsl::lower {
namespace {

using enum Intrinsic;

Inst* combineComponents(ir::Builder& b, Op op, Inst* vector) {
  Inst* total = b.extract(vector, 0);
  for (uint32_t i = 1; i < vector->type->width(); ++i) total = b.op(op, {total, b.extract(vector, i)});
  return total;
}

Inst* dot(ir::Builder& b, Inst* x, Inst* y) {
  if (x->type->holdsFloats() && !x->type->isScalar()) return b.op(Op::Dot, {x, y});
  return combineComponents(b, Op::Add, b.mul(x, y));
}

Inst* vote(Emitter& e, const Place& truths, bool wantsAll) {
  Inst* combined = rowOf(e, truths.inst, truths.type, 0);
  for (uint32_t row = 1; row < truths.type->rows; ++row) {
    combined = e.b.op(wantsAll ? Op::And : Op::Or, {combined, rowOf(e, truths.inst, truths.type, row)});
  }
  return combined->type->isScalar() ? combined : e.b.op(wantsAll ? Op::All : Op::Any, {combined});
}

/// The rows of the matrix, each scaled by a component of the vector, and summed.
Inst* rowTimesMatrix(Emitter& e, Inst* row, const Place& matrix) {
  Inst* sum = nullptr;
  for (uint32_t i = 0; i < matrix.type->rows; ++i) {
    Inst* factor = e.b.extract(row, i);
    Inst* term = e.b.mul(factor, rowOf(e, matrix.inst, matrix.type, i));
    sum = sum == nullptr ? term : e.b.add(sum, term);
  }
  return sum;
}

Inst* multiply(Emitter& e, const Place& left, const Place& right, const Type* result) {
  if (left.type->is(TypeKind::Scalar) || right.type->is(TypeKind::Scalar)) {
    return mapRows(e, result, {left, right}, [&](const ir::Operands& row) { return e.b.op(Op::Mul, row); });
  }
  const bool leftIsMatrix = left.type->is(TypeKind::Matrix);
  const bool rightIsMatrix = right.type->is(TypeKind::Matrix);
  if (!leftIsMatrix && !rightIsMatrix) return dot(e.b, left.inst, right.inst);
  if (left.type->isNativeMatrix() == leftIsMatrix && right.type->isNativeMatrix() == rightIsMatrix) {
    return e.b.op(Op::MatrixProduct, {right.inst, left.inst});
  }
  if (rightIsMatrix)
    return mapRows(e, result, {left}, [&](const ir::Operands& row) { return rowTimesMatrix(e, row[0], right); });
  ir::Operands components;
  for (uint32_t i = 0; i < left.type->rows; ++i)
    components.push_back(dot(e.b, rowOf(e, left.inst, left.type, i), right.inst));
  return e.b.construct(irType(e.unit, result), std::move(components));
}

Inst* lighting(ir::Builder& b, const ir::Type* type, Inst* diffuse, Inst* specular, Inst* power) {
  Inst* zero = b.number(diffuse->type, 0);
  Inst* one = b.number(diffuse->type, 1);
  Inst* facesAway = b.op(Op::Lt, {diffuse, zero});
  Inst* isDark = b.bitOr(facesAway, b.op(Op::Lt, {specular, zero}));
  return b.construct(
      type, {one, b.select(facesAway, zero, diffuse), b.select(isDark, zero, b.op(Op::Pow, {specular, power})), one});
}

Inst* byteShifts(ir::Builder& b, std::initializer_list<uint32_t> shifts) {
  ir::Operands parts;
  for (const uint32_t shift : shifts) parts.push_back(b.u32(shift));
  return b.construct(b.types().vector(b.types().u32(), 4), std::move(parts));
}

/// Each byte is moved to the top and back down, which extends its sign if there is one.
Inst* unpackBytes(ir::Builder& b, Inst* word, bool isSigned) {
  Inst* raised = b.shl(b.splat(word, 4), byteShifts(b, {24, 16, 8, 0}));
  return b.shr(isSigned ? b.bitcast(ir::TypeKind::Int, raised) : raised, b.u32(24));
}

Inst* packBytes(ir::Builder& b, Inst* values) {
  Inst* bytes = b.bitAnd(b.bitcast(ir::TypeKind::Uint, values), b.u32(0xff));
  return combineComponents(b, Op::Or, b.shl(bytes, byteShifts(b, {0, 8, 16, 24})));
}

Inst* packClamped(ir::Builder& b, Inst* values, int least, int most) {
  return packBytes(b, b.op(Op::Clamp, {values, b.number(values->type, least), b.number(values->type, most)}));
}

/// Sums the differences at four byte alignments, leaving out the reference's zero bytes.
Inst* maskedDifferences(ir::Builder& b, Inst* reference, Inst* source, Inst* sums) {
  Inst* wanted = unpackBytes(b, reference, false);
  Inst* zero = b.number(wanted->type, 0);
  Inst* counts = b.op(Op::Ne, {wanted, zero});
  Inst* low = b.extract(source, 0);
  Inst* high = b.extract(source, 1);
  ir::Operands totals;
  for (uint32_t shift = 0; shift < 32; shift += 8) {
    Inst* window = low;
    if (shift != 0) {
      Inst* kept = b.shr(low, b.u32(shift));
      window = b.bitOr(kept, b.shl(high, b.u32(32 - shift)));
    }
    Inst* seen = unpackBytes(b, window, false);
    Inst* larger = b.op(Op::Max, {wanted, seen});
    totals.push_back(
        combineComponents(b, Op::Add, b.select(counts, b.sub(larger, b.op(Op::Min, {wanted, seen})), zero)));
  }
  return b.add(sums, b.construct(sums->type, std::move(totals)));
}

Inst* addWithCarry(ir::Builder& b, Inst* x, Inst* y) {
  Inst* sum = b.add(x, y);
  Inst* overflowed = b.convert(x->type, b.op(Op::Lt, {sum, x}));
  ir::Operands carries;
  for (uint32_t i = 0; i < x->type->width(); ++i)
    carries.push_back(i % 2 == 0 ? b.u32(0) : b.extract(overflowed, i - 1));
  return b.add(sum, b.construct(x->type, std::move(carries)));
}

Inst* dotAndAdd(ir::Builder& b, const IntrinsicCall& call) {
  Inst* sum = call.value(2);
  const auto widen = [&](Inst* packed) {
    return call.id == Dot2Add ? b.convert(b.types().vector(sum->type, 2), packed)
                              : unpackBytes(b, packed, sum->type->holdsSigned());
  };
  Inst* x = widen(call.value(0));
  return b.add(sum, dot(b, x, widen(call.value(1))));
}

}  // namespace

Inst* lowerOnWhole(Emitter& e, const IntrinsicCall& call) {
  ir::Builder& b = e.b;
  const ir::Type* type = irType(e.unit, call.expr.type);
  Inst* x = call.value(0);
  Inst* y = call.optional(1);
  switch (call.id) {
    case All:
    case Any: return vote(e, call.operands[0], call.id == All);
    case Dot: return dot(b, x, y);
    case Mul: return multiply(e, call.operands[0], call.operands[1], call.expr.type);
    case Transpose: return transpose(e, x, call.operands[0].type);
    case Determinant: return x->type->isScalar() ? x : b.op(Op::Determinant, {x});
    case Dst:
      return b.construct(type,
                         {b.number(type->element, 1), b.extract(b.mul(x, y), 1), b.extract(x, 2), b.extract(y, 3)});
    case Lit: return lighting(b, type, x, y, call.value(2));
    case ColorToBytes:
      return b.convert(type, b.mul(b.swizzle(x, {2, 1, 0, 3}), b.number(x->type->element, 255.001953)));
    case Msad4: return maskedDifferences(b, x, y, call.value(2));
    case AddUint64: return addWithCarry(b, x, y);
    case Dot2Add:
    case Dot4Add: return dotAndAdd(b, call);
    case UnpackBytes: return b.convert(type, unpackBytes(b, x, type->holdsSigned()));
    case PackClampSigned: return packClamped(b, x, -128, 127);
    case PackClampUnsigned: return packClamped(b, x, 0, 255);
    default: return packBytes(b, x);
  }
}

}  // namespace shadeport::hlsl::lower
