#include "passes/polyfill_recipes.h"
#include "passes/wave/wave_builder.h"

namespace shadeport::passes {
namespace {

using namespace ir;

Inst* laneMask(WaveBuilder& wave, Builtin which) {
  Builder& b = wave.b;
  const bool takesThisLane =
      which == Builtin::LaneMaskEq || which == Builtin::LaneMaskLe || which == Builtin::LaneMaskGt;
  Inst* below = wave.lanesBelow(takesThisLane ? b.add(wave.lane(), b.u32(1)) : wave.lane());
  if (which == Builtin::LaneMaskLt || which == Builtin::LaneMaskLe) return below;
  return b.op(Op::Xor, {below, wave.lanesBelow(which == Builtin::LaneMaskEq ? wave.lane() : wave.laneCount())});
}

/// A ballot may come from anywhere, and only the bits of lanes that the wave has count.
Inst* withinWave(WaveBuilder& wave, Inst* ballot) {
  Inst* lanes = wave.fromBallot(ballot);
  return wave.targets(WaveTarget::Cuda) ? lanes : wave.b.bitAnd(lanes, wave.lanesBelow(wave.laneCount()));
}

Inst* count(WaveBuilder& wave, Inst* ballot, Scan scan) {
  Builder& b = wave.b;
  Inst* counted = scan == Scan::Whole ? withinWave(wave, ballot) : wave.fromBallot(ballot);
  if (scan != Scan::Whole) {
    counted = b.bitAnd(counted, laneMask(wave, scan == Scan::Exclusive ? Builtin::LaneMaskLt : Builtin::LaneMaskLe));
  }
  if (wave.targets(WaveTarget::Cuda)) return b.op(Op::BitCount, {counted});
  return wave.call("count_lanes lanes", {counted}, [](WaveBuilder& inside, const Operands& in) {
    Inst* counts = named("counts", inside.b.op(Op::BitCount, in));
    Inst* total = inside.b.extract(counts, 0);
    for (uint32_t word = 1; word < 4; ++word) total = inside.b.add(total, inside.b.extract(counts, word));
    return total;
  });
}

Inst* find(WaveBuilder& wave, Inst* ballot, Op search) {
  Inst* lanes = withinWave(wave, ballot);
  if (wave.targets(WaveTarget::Cuda)) return wave.b.op(search, {lanes});
  const bool isLowest = search == Op::FindLsb;
  return wave.call(
      isLowest ? "lowest_lane lanes" : "highest_lane lanes", {lanes}, [&](WaveBuilder& inside, const Operands& in) {
        Builder& b = inside.b;
        // An empty word gives all ones: the largest as unsigned, and the smallest as signed.
        Inst* firsts = b.construct(in[0]->type, {b.u32(0), b.u32(32), b.u32(64), b.u32(96)});
        Inst* found =
            named("found", b.bitcast(isLowest ? TypeKind::Uint : TypeKind::Int, b.bitOr(b.op(search, in), firsts)));
        Inst* best = b.extract(found, 0);
        for (uint32_t word = 1; word < 4; ++word)
          best = b.op(isLowest ? Op::Min : Op::Max, {best, b.extract(found, word)});
        return b.bitcast(TypeKind::Uint, best);
      });
}

Inst* bit(WaveBuilder& wave, Inst* ballot, Inst* lane) {
  Builder& b = wave.b;
  Inst* word = wave.targets(WaveTarget::Cuda)
                   ? b.extract(ballot, 0)
                   : b.op(Op::ExtractDynamic, {ballot, b.bitAnd(b.shr(lane, b.u32(5)), b.u32(3))});
  return b.op(Op::Ne, {b.bitAnd(b.shr(word, b.bitAnd(lane, b.u32(31))), b.u32(1)), b.u32(0)});
}

/// Counting the ballot just taken is a sum, which HLSL and MSL have without 128-bit arithmetic.
Inst* countAsSum(WaveBuilder& wave, const Inst* inst) {
  Inst* ballot = inst->operands[0];
  const Body& body = wave.b.body();
  if (wave.targets(WaveTarget::Cuda) || body.empty() || body.back() != ballot || !ballot->is(Op::WaveBallot))
    return nullptr;
  Inst* one = wave.b.convert(inst->type, ballot->operands[0]);
  return wave.op(Op::WaveReduce, {one}, {static_cast<uint32_t>(Combiner::Add), inst->literals[0], 0});
}

}  // namespace

Inst* lowerBallotQuery(WaveBuilder& wave, const Inst* inst) {
  switch (inst->op) {
    case Op::BallotBit: return bit(wave, inst->operands[0], inst->operands[1]);
    case Op::BallotFindLsb: return find(wave, inst->operands[0], Op::FindLsb);
    case Op::BallotFindMsb: return find(wave, inst->operands[0], Op::FindMsb);
    case Op::BallotCount: {
      Inst* sum = countAsSum(wave, inst);
      return sum != nullptr ? sum : count(wave, inst->operands[0], inst->literalAs<Scan>(0));
    }
    case Op::Builtin: {
      const auto which = inst->literalAs<Builtin>(0);
      const bool isMask = which >= Builtin::LaneMaskEq && which <= Builtin::LaneMaskLt;
      return isMask ? wave.toBallot(laneMask(wave, which)) : nullptr;
    }
    default: return nullptr;
  }
}

}  // namespace shadeport::passes
