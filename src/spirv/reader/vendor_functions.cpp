// The functions that AMD's and Intel's extensions add, built from ordinary operations.
#include "spirv/reader/operations.h"

namespace shadeport::spirv {
namespace {

using enum spv::Op;
using ir::Builder;
using ir::Builtin;
using ir::Inst;
using ir::Op;
using ir::Operands;
using ir::TypeKind;

/// Instructions 1 to 9 are the minimum, the maximum and the median, each of floats, unsigned and signed integers.
Inst* trinary(Translation& t) {
  constexpr std::array kKinds = {TypeKind::Float, TypeKind::Uint, TypeKind::Int};
  const uint32_t number = t.inst.operands[1] - 1;
  const Operands in = t.valuesAs(kKinds[number % 3], kFirstArgument);
  const Op outer = number / 3 == 0 ? Op::Min : Op::Max;
  Inst* first = t.b.op(number / 3 == 1 ? Op::Max : Op::Min, {in[0], in[1]});
  Inst* second = number / 3 == 2 ? t.b.op(Op::Min, {t.b.op(Op::Max, {in[0], in[1]}), in[2]}) : in[2];
  return t.asResult(t.b.op(outer, {first, second}));
}

/// Another lane's value, or zero if that lane is not active.
Inst* valueOfLane(Builder& b, Inst* value, Inst* lane) {
  Inst* isActive = b.op(Op::BallotBit, {b.op(Op::WaveBallot, {b.boolean(true)}), lane});
  Inst* source = b.select(isActive, lane, b.builtin(Builtin::LaneIndex));
  return b.select(isActive, b.op(Op::WaveShuffle, {value, source}), b.number(value->type, 0));
}

Inst* amdBallot(Translation& t) {
  enum : uint8_t { kSwizzle = 1, kSwizzleMasked, kWriteInvocation };
  Builder& b = t.b;
  const Operands in = t.valuesAs(TypeKind::Void, kFirstArgument);
  Inst* lane = b.builtin(Builtin::LaneIndex);
  switch (t.inst.operands[1]) {
    case kSwizzle: {
      Inst* offset = b.op(Op::ExtractDynamic, {b.bitcast(TypeKind::Uint, in[1]), b.bitAnd(lane, b.u32(3))});
      return valueOfLane(b, in[0], b.add(b.bitAnd(lane, b.u32(~3U)), offset));
    }
    case kSwizzleMasked: {
      Inst* masks = b.bitcast(TypeKind::Uint, in[1]);
      Inst* kept = b.bitAnd(lane, b.bitOr(b.extract(masks, 0), b.u32(~31U)));
      Inst* set = b.bitOr(kept, b.extract(masks, 1));
      return valueOfLane(b, in[0], b.op(Op::Xor, {set, b.extract(masks, 2)}));
    }
    case kWriteInvocation: return b.select(b.op(Op::Eq, {lane, b.convert(lane->type, in[2])}), in[1], in[0]);
    default: {
      Inst* mask = b.convert(b.types().number(TypeKind::Uint, 64), in[0]);
      Inst* ballot = b.construct(b.types().vector(lane->type, 4),
                                 {b.bitcast(b.types().vector(lane->type, 2), mask), b.u32(0), b.u32(0)});
      return t.asResult(b.op(Op::BallotCount, {ballot}, {static_cast<uint32_t>(ir::Scan::Exclusive)}));
    }
  }
}

/// The face of a cube that a direction meets, or the place on it, by Vulkan's table. Of equal axes the later wins.
Inst* cubeFace(Builder& b, Inst* direction, bool givesPlace) {
  const Operands along = {b.extract(direction, 0), b.extract(direction, 1), b.extract(direction, 2)};
  const ir::Type* type = along[0]->type;
  Inst* result = nullptr;
  Inst* largest = nullptr;
  for (uint32_t axis = 0; axis < 3; ++axis) {
    Inst* size = b.op(Op::Abs, {along[axis]});
    Inst* own = nullptr;
    if (givesPlace) {
      // Dividing by the signed axis mirrors what the opposite face mirrors.
      Inst* s = b.div(axis == 0 ? b.op(Op::Neg, {along[2]}) : along[0], axis == 1 ? size : along[axis]);
      Inst* t = axis == 1 ? b.div(along[2], along[1]) : b.div(b.op(Op::Neg, {along[1]}), size);
      Inst* half = b.number(type, 0.5);
      own = b.add(b.mul(b.construct(b.types().vector(type, 2), {s, t}), half), half);
    } else {
      Inst* isNegative = b.op(Op::Lt, {along[axis], b.number(type, 0)});
      own = b.select(isNegative, b.number(type, 2 * axis + 1), b.number(type, 2 * axis));
    }
    result = axis == 0 ? own : b.select(b.op(Op::Ge, {size, largest}), own, result);
    largest = axis == 0 ? size : b.op(Op::Max, {size, largest});
  }
  return result;
}

Inst* saturating(Builder& b, Op op, Inst* x, Inst* y) {
  Inst* wrapped = b.op(op, {x, y});
  if (x->type->holdsUnsigned()) {
    Inst* overflows = op == Op::Add ? b.op(Op::Lt, {wrapped, x}) : b.op(Op::Lt, {x, y});
    return b.select(overflows, op == Op::Add ? b.invert(b.number(x->type, 0)) : b.number(x->type, 0), wrapped);
  }
  const uint32_t top = x->type->scalar()->bits - 1;
  Inst* movesDown = b.op(op == Op::Add ? Op::Lt : Op::Gt, {y, b.number(y->type, 0)});
  Inst* overflows = b.op(Op::Ne, {movesDown, b.op(Op::Lt, {wrapped, x})});
  Inst* largest = b.splat(b.module().scalarConstant(x->type->scalar(), (uint64_t{1} << top) - 1), x->type->width());
  return b.select(overflows, b.op(Op::Xor, {b.shr(x, b.u32(top)), largest}), wrapped);
}

Inst* intelFunction(Builder& b, spv::Op op, Inst* x, Inst* y) {
  const uint32_t bits = x->type->scalar()->bits;
  const auto halfOfDifferingBits = [&] { return b.shr(b.op(Op::Xor, {x, y}), b.u32(1)); };
  switch (op) {
    case OpUCountLeadingZerosINTEL: return b.sub(b.number(x->type, bits - 1), b.op(Op::FindMsb, {x}));
    case OpUCountTrailingZerosINTEL: return b.op(Op::Min, {b.op(Op::FindLsb, {x}), b.number(x->type, bits)});
    case OpAbsISubINTEL:
    case OpAbsUSubINTEL: {
      Inst* larger = b.op(Op::Max, {x, y});
      return b.sub(larger, b.op(Op::Min, {x, y}));
    }
    case OpIAddSatINTEL:
    case OpUAddSatINTEL: return saturating(b, Op::Add, x, y);
    case OpISubSatINTEL:
    case OpUSubSatINTEL: return saturating(b, Op::Sub, x, y);
    case OpIAverageINTEL:
    case OpUAverageINTEL: {
      Inst* common = b.bitAnd(x, y);
      return b.add(common, halfOfDifferingBits());
    }
    case OpIAverageRoundedINTEL:
    case OpUAverageRoundedINTEL: {
      Inst* either = b.bitOr(x, y);
      return b.sub(either, halfOfDifferingBits());
    }
    default: return b.mul(x, b.shr(b.shl(y, b.u32(16)), b.u32(16)));
  }
}

}  // namespace

Inst* translateAmdInstruction(Translation& t, std::string_view set) {
  enum : uint8_t { kCubeFaceIndex = 1, kCubeFaceCoord, kTime };
  if (set == "SPV_AMD_shader_trinary_minmax") return trinary(t);
  if (set == "SPV_AMD_shader_ballot") return amdBallot(t);
  if (set != "SPV_AMD_gcn_shader") return nullptr;
  const uint32_t number = t.inst.operands[1];
  if (number == kTime) return t.asResult(t.b.op(Op::ReadClock, {}, {static_cast<uint32_t>(ir::Scope::Wave)}));
  return cubeFace(t.b, t.value(kFirstArgument), number == kCubeFaceCoord);
}

Inst* translateIntelOperation(Translation& t) {
  const spv::Op op = t.inst.op;
  if (op < OpUCountLeadingZerosINTEL || op > OpUMul32x16INTEL) return nullptr;
  // After the two counts, signed and unsigned forms alternate.
  const bool isSigned =
      op >= OpAbsISubINTEL && (static_cast<uint32_t>(op) - static_cast<uint32_t>(OpAbsISubINTEL)) % 2 == 0;
  const Operands in = t.valuesAs(isSigned ? TypeKind::Int : TypeKind::Uint);
  return t.asResult(intelFunction(t.b, op, in.front(), in.back()));
}

}  // namespace shadeport::spirv
