#include "ir/walk.h"
#include "passes/wave/group_size.h"
#include "passes/wave/waves.h"

namespace shadeport::passes {
namespace {

using namespace ir;

bool asks(const Inst* inst, Builtin which) { return inst->is(Op::Builtin) && inst->literalAs<Builtin>(0) == which; }

/// A GPU may cut a 2D or 3D group into tiles, so the waves count themselves: each marks its first thread in shared
/// memory, and its index is the number of marks before its own.
void rankWaves(Builder& b, const EntryPoint& entry, Inst* index, Inst* count) {
  constexpr uint32_t kMostWords = 1024 / 32;
  Inst* words = b.div(b.add(threadCountOf(b, entry), b.u32(31)), b.u32(32));
  const uint32_t room = words->is(Op::Constant) ? static_cast<uint32_t>(words->bits) : kMostWords;
  Inst* marks = b.module().addGlobal("wave_starts", Space::Workgroup, b.types().array(b.types().u32(), room));
  Inst* thread = b.builtin(Builtin::LocalInvocationIndex);
  Builder clearing = b.in(b.ifElse(b.op(Op::Lt, {thread, words}))->bodies[0]);
  clearing.store(clearing.access(marks, {thread}), b.u32(0));
  b.op(Op::Barrier, {}, {kFenceWorkgroup});

  Inst* first = b.op(Op::WaveBroadcastFirst, {thread});
  first->name = "first_thread";
  Inst* ownWord = b.shr(first, b.u32(5));
  ownWord->name = "word";
  Inst* ownBit = b.shl(b.u32(1), b.bitAnd(first, b.u32(31)));
  ownBit->name = "bit";
  Builder marking = b.in(b.ifElse(b.op(Op::Eq, {thread, first}))->bodies[0]);
  marking.op(Op::AtomicOr, {marking.access(marks, {ownWord}), ownBit});
  b.op(Op::Barrier, {}, {kFenceWorkgroup});

  b.store(count, b.u32(0));
  b.countedLoop(words, "i", [&](Builder& inside, Inst* i) {
    Inst* starts = inside.load(inside.access(marks, {i}));
    starts->name = "starts";
    Builder own = inside.in(inside.ifElse(inside.op(Op::Eq, {i, ownWord}))->bodies[0]);
    Inst* before = own.op(Op::BitCount, {own.bitAnd(starts, own.sub(ownBit, b.u32(1)))});
    own.store(index, own.add(own.load(count), before));
    Inst* sofar = inside.load(count);
    inside.store(count, inside.add(sofar, inside.op(Op::BitCount, {starts})));
  });
}

}  // namespace

void numberWaves(Module& module) {
  const EntryPoint& entry = module.entry();
  Inst* index = nullptr;
  Inst* count = nullptr;
  rewrite(module, [&](Builder& b, Inst* inst) -> Inst* {
    const bool asksIndex = asks(inst, Builtin::WaveIndex);
    if (!asksIndex && !asks(inst, Builtin::WaveCount)) return nullptr;
    if (fixedSize(entry, 1) == 1 && fixedSize(entry, 2) == 1) {
      Inst* lanes = b.builtin(Builtin::LaneCount);
      if (asksIndex) return b.div(b.builtin(Builtin::LocalInvocationIndex), lanes);
      return b.div(b.add(lanes, b.sub(threadCountOf(b, entry), b.u32(1))), lanes);
    }
    if (index == nullptr) {
      index = module.addGlobal("wave_index", Space::Private, inst->type);
      count = module.addGlobal("wave_count", Space::Private, inst->type);
    }
    return b.load(asksIndex ? index : count);
  });
  if (index == nullptr) return;
  Body prologue;
  Builder b(module, prologue, entry.function->location);
  rankWaves(b, entry, index, count);
  entry.function->body.insert(entry.function->body.begin(), prologue.begin(), prologue.end());
}

}  // namespace shadeport::passes
