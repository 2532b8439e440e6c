#include "backend/hlsl/hlsl_passes.h"
#include "ir/walk.h"

namespace shadeport::backend {
namespace {

using namespace ir;

/// A typed destination decides how InterlockedMin and InterlockedMax compare, so the other way takes a loop.
Inst* byCompareExchange(Builder& b, const Inst* inst) {
  Inst* pointer = inst->operands[0];
  Inst* old = b.var(pointer->pointee(), "old", b.module().zero(pointer->pointee()));
  Inst* loop = b.loop();
  Builder attempt = b.in(loop->bodies[0]);
  Inst* expected = attempt.load(old);
  Inst* wanted = attempt.op(inst->is(Op::AtomicMin) ? Op::Min : Op::Max,
                            {attempt.bitcast(inst->type, expected), inst->operands[1]});
  Inst* found = attempt.op(Op::AtomicCompareExchange, {pointer, expected, attempt.bitcast(expected->type, wanted)});
  attempt.breakIf(attempt.op(Op::Eq, {found, expected}), loop);
  attempt.store(old, found);
  return b.bitcast(inst->type, b.load(old));
}

Inst* atomicLoad(Builder& b, const Inst* inst) {
  Inst* pointer = inst->operands[0];
  const Inst* root = rootOf(pointer);
  if (!root->is(Op::Global) || !root->global->readOnly) return b.op(Op::AtomicOr, {pointer, b.number(inst->type, 0)});
  if (!pointer->is(Op::RawAddress)) return b.load(pointer);
  return b.bitcast(inst->type, b.emit(Op::RawLoad, b.types().u32(), pointer->operands));
}

}  // namespace

void lowerHlslAtomics(Module& module) {
  rewrite(module, [](Builder& b, Inst* inst) -> Inst* {
    switch (inst->op) {
      case Op::AtomicLoad: return atomicLoad(b, inst);
      case Op::AtomicStore: return b.op(Op::AtomicExchange, inst->operands);
      case Op::AtomicSub:
        return b.op(Op::AtomicAdd, {inst->operands[0], b.sub(b.number(inst->type, 0), inst->operands[1])});
      case Op::AtomicMin:
      case Op::AtomicMax: {
        const Inst* pointer = inst->operands[0];
        return pointer->is(Op::RawAddress) || pointer->pointee() == inst->type ? nullptr : byCompareExchange(b, inst);
      }
      default: return nullptr;
    }
  });
}

}  // namespace shadeport::backend
