#include "backend/hlsl/hlsl_passes.h"
#include "ir/walk.h"
#include "passes/floats_as_bits.h"

namespace shadeport::backend {
namespace {

using namespace ir;

Op arithmeticOf(Op atomic) {
  switch (atomic) {
    case Op::AtomicAdd: return Op::Add;
    case Op::AtomicSub: return Op::Sub;
    case Op::AtomicMin: return Op::Min;
    default: return Op::Max;
  }
}

/// The first guess is zero, since a plain read would race. Bits are compared, so a NaN ends the loop too.
Inst* byCompareExchange(Builder& b, const Inst* inst) {
  Inst* pointer = inst->operands[0];
  const Type* stored = pointer->pointee();
  const Type* bits = stored->holdsFloats() ? b.types().withKind(stored, TypeKind::Uint) : stored;
  Inst* old = b.var(bits, "old", b.module().zero(bits));
  Inst* loop = b.loop();
  Builder attempt = b.in(loop->bodies[0]);
  Inst* expected = attempt.load(old);
  Inst* wanted = attempt.op(arithmeticOf(inst->op), {attempt.bitcast(inst->type, expected), inst->operands[1]});
  Inst* comparator = attempt.bitcast(stored, expected);
  Inst* exchange = attempt.op(Op::AtomicCompareExchange, {pointer, comparator, attempt.bitcast(stored, wanted)});
  exchange->name = "found";
  Inst* found = attempt.bitcast(bits, exchange);
  attempt.breakIf(attempt.op(Op::Eq, {found, expected}), loop);
  attempt.store(old, found);
  return b.bitcast(inst->type, b.load(old));
}

Inst* atomicLoad(Builder& b, const Inst* inst) {
  Inst* pointer = inst->operands[0];
  const Inst* root = rootOf(pointer);
  if (root->global == nullptr || !root->global->readOnly) {
    Inst* zero = b.number(inst->type, 0);
    return inst->type->holdsFloats() ? b.op(Op::AtomicCompareExchange, {pointer, zero, zero})
                                     : b.op(Op::AtomicOr, {pointer, zero});
  }
  if (!pointer->is(Op::RawAddress)) return b.load(pointer);
  return b.bitcast(inst->type, b.emit(Op::RawLoad, b.types().withKind(inst->type, TypeKind::Uint), pointer->operands));
}

/// A typed destination decides how InterlockedMin and InterlockedMax compare, so the other way takes a loop.
bool needsLoop(const Inst* inst) {
  if (inst->op < Op::AtomicAdd || inst->op > Op::AtomicMax) return false;
  const Inst* pointer = inst->operands[0];
  const bool comparesOtherwise = !pointer->is(Op::RawAddress) && pointer->pointee() != inst->type;
  return inst->type->holdsFloats() || (inst->op >= Op::AtomicMin && comparesOtherwise);
}

}  // namespace

void lowerHlslAtomics(Module& module) {
  rewrite(module, [](Builder& b, Inst* inst) { return needsLoop(inst) ? byCompareExchange(b, inst) : nullptr; });
  passes::storeFloatsAsBits(module, [](const Inst*) { return true; });
  rewrite(module, [](Builder& b, Inst* inst) -> Inst* {
    switch (inst->op) {
      case Op::AtomicLoad: return atomicLoad(b, inst);
      case Op::AtomicStore: return b.op(Op::AtomicExchange, inst->operands);
      case Op::AtomicSub:
        return b.op(Op::AtomicAdd, {inst->operands[0], b.sub(b.number(inst->type, 0), inst->operands[1])});
      default: return nullptr;
    }
  });
}

}  // namespace shadeport::backend
