#include "passes/wave/wave_builder.h"

namespace shadeport::passes {

using namespace ir;

Inst* WaveBuilder::op(Op op, Operands operands, std::vector<uint32_t> literals) {
  if (mask_ != nullptr) operands.push_back(mask_);
  Inst* inst = b.op(op, std::move(operands), std::move(literals));
  if (mask_ != nullptr) inst->flags |= kMasked;
  return inst;
}

Inst* WaveBuilder::settled(Op op, Operands operands) {
  Inst* inst = this->op(op, std::move(operands));
  context_->isSettled[inst] = true;
  return inst;
}

Inst* WaveBuilder::call(const std::string& signature, Operands arguments, const HelperBody& body) {
  const bool passesMask = mask_ != nullptr && !isFull();
  if (passesMask) arguments.push_back(mask_);
  return context_->helpers.call(b, passesMask ? signature + " mask" : signature, arguments,
                                [&](Builder& inside, const Operands& in) {
                                  WaveBuilder wave(*context_, inside, passesMask ? in.back() : mask_);
                                  return body(wave, in);
                                });
}

Inst* WaveBuilder::lanesBelow(Inst* count) {
  return context_->helpers.call(b, "lanes_below count", {count}, [&](Builder& inside, const Operands& in) {
    Inst* bits = in[0];
    if (!targets(WaveTarget::Cuda)) {
      Inst* firsts =
          inside.construct(inside.types().vector(bits->type, 4), {b.u32(0), b.u32(32), b.u32(64), b.u32(96)});
      bits = inside.sub(inside.op(Op::Max, {inside.splat(bits, 4), firsts}), firsts);
      bits->name = "bits";
    }
    Inst* isWhole = inside.op(Op::Ge, {bits, b.number(bits->type, 32)});
    Inst* some = inside.sub(inside.shl(b.number(bits->type, 1), inside.bitAnd(bits, b.u32(31))), b.u32(1));
    return inside.select(isWhole, b.number(bits->type, kFullMask), some);
  });
}

Inst* WaveBuilder::lanesBeforeThis() {
  return targets(WaveTarget::Cuda) ? b.sub(b.shl(b.u32(1), lane()), b.u32(1)) : b.builtin(Builtin::LaneMaskLt);
}

Inst* WaveBuilder::isEmpty(Inst* lanes) {
  Inst* isZero = b.op(Op::Eq, {lanes, b.module().zero(lanes->type)});
  return isZero->type->isScalar() ? isZero : b.op(Op::All, {isZero});
}

Inst* WaveBuilder::highestOf(Inst* lanes) {
  return b.op(lanes->type->isScalar() ? Op::FindMsb : Op::BallotFindMsb, {lanes});
}

Inst* WaveBuilder::toBallot(Inst* lanes) {
  if (!lanes->type->isScalar()) return lanes;
  return b.construct(b.types().vector(lanes->type, 4), {lanes, b.u32(0), b.u32(0), b.u32(0)});
}

}  // namespace shadeport::passes
