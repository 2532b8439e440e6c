#include "passes/polyfill_recipes.h"
#include "passes/wave/group_size.h"
#include "passes/wave/wave_builder.h"

namespace shadeport::passes {
namespace {

using namespace ir;

Inst* allOf(Builder& b, Inst* bools) { return bools->type->isScalar() ? bools : b.op(Op::All, {bools}); }

Inst* lowestActiveLane(WaveBuilder& wave) {
  // A constant mask comes from the group's size, and so starts at lane 0.
  return wave.mask()->is(Op::Constant) ? wave.b.u32(0) : wave.b.op(Op::FindLsb, {wave.mask()});
}

Inst* asBits(Builder& b, Inst* value) {
  if (value->type->holdsBools()) return b.convert(b.types().withScalar(value->type, b.types().u32()), value);
  return b.bitcast(TypeKind::Uint, value);
}

/// The bits of each component in one u32, or in two, the low one first.
Operands toWords(Builder& b, Inst* value) {
  Inst* bits = asBits(b, value);
  const Type* words = unsignedLike(b, bits->type, 32);
  Inst* low = b.convert(words, bits);
  if (bits->type->scalar()->bits < 64) return {low};
  return {low, b.convert(words, b.shr(bits, b.u32(32)))};
}

Inst* fromWords(Builder& b, const Type* type, const Operands& words) {
  if (type->holdsBools()) return b.convert(type, words[0]);
  const Type* bits = b.types().withKind(type, TypeKind::Uint);
  Inst* low = b.convert(bits, words[0]);
  return b.bitcast(type, words.size() == 1 ? low : b.bitOr(low, b.shl(b.convert(bits, words[1]), b.u32(32))));
}

bool travelsAsWords(const WaveBuilder& wave, const Type* type) {
  return type->holdsBools() || (wave.targets(WaveTarget::Cuda) && isNarrow(type)) ||
         (wave.targets(WaveTarget::Msl) && type->scalar()->bits == 64);
}

/// Each round settles the lanes that hold the same value as the lowest one left. All lanes stay for every round, so
/// this does not depend on how a driver treats lanes that leave a loop at different times.
Inst* matchByRounds(WaveBuilder& wave, const Operands& in) {
  Builder& b = wave.b;
  Inst* active = wave.activeLanes();
  Inst* lanes = b.var(active->type, "lanes", b.module().zero(active->type));
  Inst* unsettled = b.var(active->type, "unsettled", active);
  Inst* loop = b.loop();
  WaveBuilder round = wave.in(loop->bodies[0]);
  Builder& r = round.b;
  r.breakIf(round.isEmpty(r.load(unsettled)), loop);
  Inst* first = named("first", round.op(Op::WaveShuffle, {in[0], r.op(Op::BallotFindLsb, {r.load(unsettled)})}));
  Inst* isSame = named("same", allOf(r, r.op(Op::Eq, {in[0], first})));
  Inst* settled = named("settled", round.op(Op::WaveBallot, {isSame}));
  r.in(r.ifElse(isSame)->bodies[0]).store(lanes, settled);
  r.store(unsettled, r.op(Op::Xor, {r.load(unsettled), settled}));
  return b.load(lanes);
}

Inst* match(WaveBuilder& wave, const Inst* inst, Inst* value) {
  Builder& b = wave.b;
  if (wave.isSettled(inst)) return nullptr;
  if (!wave.targets(WaveTarget::Cuda)) return wave.call("wave_match value", {asBits(b, value)}, matchByRounds);
  Inst* lanes = nullptr;
  for (Inst* words : toWords(b, value)) {
    for (uint32_t i = 0; i < words->type->width(); ++i) {
      Inst* same = b.extract(wave.settled(Op::WaveMatch, {b.extract(words, i)}), 0);
      lanes = lanes == nullptr ? same : b.bitAnd(lanes, same);
    }
  }
  return wave.toBallot(lanes);
}

/// The lane that a shuffle in any of its forms reads.
Inst* sourceLane(WaveBuilder& wave, const Inst* inst, const Operands& in) {
  Builder& b = wave.b;
  switch (inst->op) {
    case Op::WaveShuffleXor: return b.op(Op::Xor, {wave.lane(), in[1]});
    case Op::WaveShuffleUp: return b.sub(wave.lane(), in[1]);
    case Op::WaveShuffleDown: return b.add(wave.lane(), in[1]);
    case Op::QuadSwap: return b.op(Op::Xor, {wave.lane(), b.u32(inst->literals[0])});
    case Op::QuadBroadcast: return b.bitOr(b.bitAnd(wave.lane(), b.u32(~3U)), in[1]);
    case Op::WaveRotate: {
      Inst* within = b.sub(inst->literals[0] == 0 ? wave.laneCount() : b.u32(inst->literals[0]), b.u32(1));
      Inst* rotated = b.bitAnd(b.add(wave.lane(), in[1]), within);
      return inst->literals[0] == 0 ? rotated : b.bitOr(b.bitAnd(wave.lane(), b.invert(within)), rotated);
    }
    default: return in[1];
  }
}

bool hasShuffle(const WaveBuilder& wave, const Inst* inst, const Operands& in) {
  const bool isRelative = inst->op >= Op::WaveShuffleXor && inst->op <= Op::WaveShuffleDown;
  // Metal wants all lanes to agree on a distance, and HLSL on a quad's lane.
  const bool isFixed = in.size() > 1 && in[1]->is(Op::Constant) && in[1]->bits < 32;
  if (wave.targets(WaveTarget::Cuda)) {
    return wave.isSettled(inst) || (wave.isFull() && (inst->is(Op::WaveShuffle) || (isRelative && isFixed)));
  }
  if (isRelative) return wave.targets(WaveTarget::Msl) && isFixed;
  // HLSL's own quad functions would rearrange any group but a row of whole quads into tiles.
  const EntryPoint& entry = wave.b.module().entry();
  const bool isRowOfQuads =
      !hasOpenSize(entry) && entry.threadCount() == entry.workgroupSize[0] && entry.threadCount() % 4 == 0;
  if (inst->op >= Op::QuadBroadcast && wave.targets(WaveTarget::Hlsl) && !isRowOfQuads) return false;
  return inst->is(Op::QuadBroadcast) ? isFixed : !inst->is(Op::WaveRotate);
}

/// A shader may read an absent lane and ignore the result. CUDA leaves such a call undefined, so it reads its own.
Inst* shuffleWithinMask(WaveBuilder& wave, const Operands& in) {
  Builder& b = wave.b;
  Inst* source = named("source", b.bitAnd(in[1], b.u32(31)));
  Inst* isActive = b.op(Op::Ne, {b.bitAnd(b.shr(wave.mask(), source), b.u32(1)), b.u32(0)});
  return wave.settled(Op::WaveShuffle, {in[0], b.select(isActive, source, wave.lane())});
}

/// Any operation that gives a lane another lane's value.
Inst* exchange(WaveBuilder& wave, const Inst* inst, Operands in) {
  Builder& b = wave.b;
  const bool isCuda = wave.targets(WaveTarget::Cuda);
  const auto again = [&](Inst* value) {
    in[0] = value;
    return wave.isSettled(inst) ? wave.settled(inst->op, in) : wave.op(inst->op, in, inst->literals);
  };
  if (travelsAsWords(wave, inst->type)) {
    Operands words = toWords(b, in[0]);
    for (Inst*& word : words) word = again(word);
    return fromWords(b, inst->type, words);
  }
  if (isCuda && inst->is(Op::WaveBroadcastFirst)) return wave.settled(Op::WaveShuffle, {in[0], lowestActiveLane(wave)});
  if (!hasShuffle(wave, inst, in)) {
    const Operands shuffle = {in[0], sourceLane(wave, inst, in)};
    return isCuda && !wave.isFull() ? wave.call("wave_shuffle value lane", shuffle, shuffleWithinMask)
                                    : wave.op(Op::WaveShuffle, shuffle);
  }
  if (!isCuda || inst->type->isScalar()) return nullptr;
  Inst* vector = in[0];
  Operands components;
  for (uint32_t i = 0; i < inst->type->count; ++i) components.push_back(again(b.extract(vector, i)));
  return b.construct(inst->type, components);
}

Inst* ballot(WaveBuilder& wave, const Inst* inst, Inst* condition) {
  if (wave.targets(WaveTarget::Cuda)) {
    return wave.toBallot(condition == wave.b.boolean(true) ? wave.mask() : wave.op(Op::WaveBallot32, {condition}));
  }
  if (!wave.targets(WaveTarget::Msl) || wave.isSettled(inst)) return nullptr;
  // Metal leaves the bits beyond the wave's width undefined.
  return wave.call("wave_ballot predicate", {condition}, [](WaveBuilder& inside, const Operands& in) {
    Inst* votes = named("votes", inside.settled(Op::WaveBallot, in));
    return inside.b.bitAnd(votes, inside.lanesBelow(inside.laneCount()));
  });
}

Inst* lower(WaveBuilder& wave, const Inst* inst, const Operands& in) {
  Builder& b = wave.b;
  if (wave.targets(WaveTarget::Vulkan) && !inst->is(Op::WaveMatch) && (!inst->is(Op::WaveReduce) || in.size() == 1)) {
    return nullptr;
  }
  switch (inst->op) {
    case Op::WaveElect:
      return wave.targets(WaveTarget::Cuda) ? b.op(Op::Eq, {wave.lane(), lowestActiveLane(wave)}) : nullptr;
    case Op::WaveAllEqual: {
      if (wave.targets(WaveTarget::Hlsl) && in[0]->type->holdsIntegers()) return nullptr;
      Inst* first = wave.op(Op::WaveBroadcastFirst, in);
      return wave.op(Op::WaveAll, {allOf(b, b.op(Op::Eq, {in[0], first}))});
    }
    case Op::WaveBallot: return ballot(wave, inst, in[0]);
    case Op::WaveMatch: return match(wave, inst, in[0]);
    case Op::WaveReduce: return lowerReduction(wave, inst, in);
    default: break;
  }
  const bool isExchange = inst->op >= Op::WaveBroadcastFirst && inst->op <= Op::QuadSwap;
  return isExchange ? exchange(wave, inst, in) : lowerBallotQuery(wave, inst);
}

}  // namespace

void lowerWaves(Module& module, WaveTarget target) {
  WaveContext context{target};
  // What replaces an operation may need replacing in its turn.
  for (bool changed = true; changed;) {
    changed = false;
    rewrite(module, [&](Builder& b, Inst* inst) -> Inst* {
      if (inst->op < Op::WaveElect && !inst->is(Op::Builtin)) return nullptr;
      Operands in = inst->operands;
      Inst* mask = inst->has(kMasked) ? in.back() : nullptr;
      if (mask != nullptr) in.pop_back();
      WaveBuilder wave(context, b, mask);
      Inst* replacement = lower(wave, inst, in);
      changed = changed || replacement != nullptr;
      return replacement;
    });
  }
}

}  // namespace shadeport::passes
