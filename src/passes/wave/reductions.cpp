#include <fmt/format.h>

#include <cmath>

#include "ir/constant.h"
#include "passes/polyfill_recipes.h"
#include "passes/wave/group_size.h"
#include "passes/wave/wave_builder.h"

namespace shadeport::passes {
namespace {

using namespace ir;

struct Reduction {
  Combiner combiner;
  Scan scan;
  uint32_t cluster;  ///< Zero for the whole wave.

  std::string name() const {
    constexpr std::array kCombiners = {"sum", "product", "min", "max", "and", "or", "xor"};
    constexpr std::array kScans = {"", "inclusive_", "exclusive_"};
    return fmt::format("{}_{}{}", cluster == 0 ? "wave" : fmt::format("cluster{}", cluster),
                       kScans[static_cast<size_t>(scan)], kCombiners[static_cast<size_t>(combiner)]);
  }

  Inst* combine(Builder& b, Inst* earlier, Inst* later) const {
    constexpr std::array kOps = {Op::Add, Op::Mul, Op::Min, Op::Max, Op::And, Op::Or, Op::Xor};
    return b.op(kOps[static_cast<size_t>(combiner)], {earlier, later});
  }

  Inst* identity(const Builder& b, const Type* type) const {
    const bool isMin = combiner == Combiner::Min;
    if (combiner == Combiner::And || (isMin && type->holdsUnsigned())) return integerConstant(b.module(), type, -1);
    if ((!isMin && combiner != Combiner::Max) || type->holdsUnsigned())
      return b.number(type, combiner == Combiner::Mul ? 1 : 0);
    if (type->holdsFloats()) return b.number(type, isMin ? HUGE_VAL : -HUGE_VAL);
    const int64_t largest = INT64_MAX >> (64 - type->scalar()->bits);
    return integerConstant(b.module(), type, isMin ? largest : ~largest);
  }

  Inst* emit(WaveBuilder& wave, Operands in) const {
    return wave.op(Op::WaveReduce, std::move(in),
                   {static_cast<uint32_t>(combiner), static_cast<uint32_t>(scan), cluster});
  }
};

/// Calls `step` with the distances 1, 2, 4 and so on below `limit`.
template <typename Step>
void doublingLoop(WaveBuilder& wave, uint32_t limit, const Step& step) {
  Builder& b = wave.b;
  Inst* gap = b.var(b.types().u32(), "gap", b.u32(1));
  Inst* loop = b.loop();
  loop->flags |= kUnroll;
  WaveBuilder inside = wave.in(loop->bodies[0]);
  inside.b.breakIf(inside.b.op(Op::Ge, {inside.b.load(gap), b.u32(limit)}), loop);
  step(inside, inside.b.load(gap));
  Builder next = b.in(loop->bodies[1]);
  next.store(gap, next.mul(next.load(gap), b.u32(2)));
}

/// With all 32 lanes there: a butterfly for a reduction, and shifts by doubling distances for a scan.
Inst* overFullWave(WaveBuilder& wave, const Reduction& reduction, Inst* value) {
  Builder& b = wave.b;
  const bool isScan = reduction.scan != Scan::Whole;
  Inst* total = b.var(value->type, "total", value);
  doublingLoop(wave, reduction.cluster == 0 ? kCudaLanes : reduction.cluster, [&](WaveBuilder& inside, Inst* gap) {
    Inst* other =
        named("other", inside.settled(isScan ? Op::WaveShuffleUp : Op::WaveShuffleXor, {inside.b.load(total), gap}));
    Builder adding =
        isScan ? inside.b.in(inside.b.ifElse(inside.b.op(Op::Ge, {inside.lane(), gap}))->bodies[0]) : inside.b;
    adding.store(total, reduction.combine(adding, adding.load(total), other));
  });
  if (reduction.scan != Scan::Exclusive) return b.load(total);
  // A sum of integers can be undone exactly, which saves a shuffle.
  if (reduction.combiner == Combiner::Add && value->type->holdsIntegers()) return b.sub(b.load(total), value);
  Inst* before = named("before", wave.settled(Op::WaveShuffleUp, {b.load(total), b.u32(1)}));
  return b.select(b.op(Op::Eq, {wave.lane(), b.u32(0)}), reduction.identity(b, value->type), before);
}

/// Over any set of active `peers`, in a logarithmic number of steps. Each lane links to the last peer that its total
/// does not cover yet, and takes over that peer's total and link; a link to itself means that nothing is left.
Inst* overPeers(WaveBuilder& wave, const Reduction& reduction, Inst* value, Inst* peers) {
  Builder& b = wave.b;
  Inst* lane = named("lane", wave.lane());
  Inst* earlier = named("earlier", b.bitAnd(peers, wave.lanesBeforeThis()));
  Inst* isFirst = wave.isEmpty(earlier);
  Inst* previous = named("previous", b.select(isFirst, lane, wave.highestOf(earlier)));
  Inst* total = b.var(value->type, "total", value);
  Inst* link = b.var(lane->type, "link", previous);

  Inst* loop = b.loop();
  WaveBuilder round = wave.in(loop->bodies[0]);
  Builder& r = round.b;
  const auto isLinked = [&] { return r.op(Op::Ne, {r.load(link), lane}); };
  r.breakIf(r.invert(round.op(Op::WaveAny, {isLinked()})), loop);
  Inst* source = r.load(link);
  Inst* other = named("other", round.settled(Op::WaveShuffle, {r.load(total), source}));
  Inst* next = named("next", round.settled(Op::WaveShuffle, {source, source}));
  Builder linked = r.in(r.ifElse(isLinked())->bodies[0]);
  linked.store(total, reduction.combine(linked, linked.load(total), other));
  linked.store(link, linked.select(linked.op(Op::Eq, {next, linked.load(link)}), lane, next));

  if (reduction.scan == Scan::Inclusive) return b.load(total);
  Inst* last = reduction.scan == Scan::Whole ? wave.highestOf(peers) : previous;
  Inst* result = wave.settled(Op::WaveShuffle, {b.load(total), last});
  if (reduction.scan == Scan::Whole) return result;
  return b.select(b.op(Op::Eq, {previous, lane}), reduction.identity(b, value->type), named("before", result));
}

Inst* activeInCluster(WaveBuilder& wave, uint32_t cluster) {
  Builder& b = wave.b;
  Inst* active = wave.activeLanes();
  if (cluster == 0) return active->is(Op::WaveBallot) ? named("peers", active) : active;
  Inst* first = named("first", b.bitAnd(wave.lane(), b.u32(~(cluster - 1))));
  Inst* upToEnd = wave.lanesBelow(b.add(first, b.u32(cluster)));
  return named("peers", b.bitAnd(active, b.op(Op::Xor, {upToEnd, wave.lanesBelow(first)})));
}

Inst* onBools(WaveBuilder& wave, const Reduction& reduction, Operands in) {
  Builder& b = wave.b;
  const Type* type = in[0]->type;
  const bool isVote = type->isScalar() && reduction.scan == Scan::Whole && reduction.cluster == 0 && in.size() == 1;
  if (isVote && reduction.combiner != Combiner::Xor)
    return wave.op(reduction.combiner == Combiner::And ? Op::WaveAll : Op::WaveAny, in);
  in[0] = b.convert(b.types().withScalar(type, b.types().u32()), in[0]);
  return b.convert(type, reduction.emit(wave, in));
}

bool isNative(const WaveBuilder& wave, const Reduction& reduction, const Type* type) {
  const bool isWide = type->scalar()->bits == 64;
  if (reduction.cluster != 0 || (isWide && (wave.targets(WaveTarget::Cuda) || wave.targets(WaveTarget::Msl))))
    return false;
  const bool isSumOrProduct = reduction.combiner == Combiner::Add || reduction.combiner == Combiner::Mul;
  if (wave.targets(WaveTarget::Cuda)) {
    return reduction.scan == Scan::Whole && type->isScalar() && type->holdsIntegers() &&
           reduction.combiner != Combiner::Mul;
  }
  return reduction.scan == Scan::Whole ||
         (isSumOrProduct && (wave.targets(WaveTarget::Msl) || reduction.scan == Scan::Exclusive));
}

}  // namespace

Inst* lowerReduction(WaveBuilder& wave, const Inst* inst, const Operands& in) {
  Reduction reduction{inst->literalAs<Combiner>(0), inst->literalAs<Scan>(1), inst->literals[2]};
  if (wave.targets(WaveTarget::Cuda) && reduction.cluster >= kCudaLanes) {
    reduction.cluster = 0;
    return reduction.emit(wave, in);
  }
  if (inst->type->holdsBools()) return onBools(wave, reduction, in);
  if (in.size() == 2) {
    return wave.call("partition_" + reduction.name() + " value partition", in,
                     [&](WaveBuilder& inside, const Operands& own) {
                       Inst* active = inside.activeLanes();
                       return overPeers(inside, reduction, own[0],
                                        named("peers", inside.b.bitAnd(inside.fromBallot(own[1]), active)));
                     });
  }
  if (isNative(wave, reduction, inst->type)) {
    // HLSL has its bitwise reductions for 32 and 64 bits only.
    const bool isBitwiseInHlsl = wave.targets(WaveTarget::Hlsl) && reduction.combiner >= Combiner::And;
    if (!isNarrow(inst->type) || (!wave.targets(WaveTarget::Cuda) && !isBitwiseInHlsl)) return nullptr;
    return wave.b.convert(inst->type, reduction.emit(wave, {wave.b.convert(withBits(wave.b, inst->type, 32), in[0])}));
  }
  const Reduction exclusive{reduction.combiner, Scan::Exclusive, reduction.cluster};
  if (reduction.scan == Scan::Inclusive && isNative(wave, exclusive, inst->type)) {
    return reduction.combine(wave.b, exclusive.emit(wave, in), in[0]);
  }
  return wave.call(reduction.name() + " value", in, [&](WaveBuilder& inside, const Operands& own) {
    if (inside.isFull()) return overFullWave(inside, reduction, own[0]);
    // Where the host sets the group's size no mask is a constant, though most are full.
    if (inside.targets(WaveTarget::Cuda) && hasOpenSize(inside.b.module().entry())) {
      Inst* isFull = inside.b.op(Op::Eq, {inside.mask(), inside.b.u32(kFullMask)});
      WaveBuilder full = inside.in(inside.b.ifElse(isFull)->bodies[0]);
      full.b.ret(overFullWave(full, reduction, own[0]));
    }
    return overPeers(inside, reduction, own[0], activeInCluster(inside, reduction.cluster));
  });
}

}  // namespace shadeport::passes
