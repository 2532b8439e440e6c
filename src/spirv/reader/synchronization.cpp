#include <algorithm>

#include "spirv/reader/operations.h"

namespace shadeport::spirv {
namespace {

using enum spv::Op;
using ir::Inst;
using ir::Op;
using ir::TypeKind;
using Semantics = spv::MemorySemanticsMask;

struct Atomic {
  spv::Op from;
  Op to;
  TypeKind value = TypeKind::Void;
};

constexpr Atomic kAtomics[] = {
    {OpAtomicLoad, Op::AtomicLoad},
    {OpAtomicStore, Op::AtomicStore},
    {OpAtomicExchange, Op::AtomicExchange},
    {OpAtomicCompareExchange, Op::AtomicCompareExchange},
    {OpAtomicIIncrement, Op::AtomicAdd},
    {OpAtomicIDecrement, Op::AtomicSub},
    {OpAtomicIAdd, Op::AtomicAdd},
    {OpAtomicISub, Op::AtomicSub},
    {OpAtomicSMin, Op::AtomicMin, TypeKind::Int},
    {OpAtomicUMin, Op::AtomicMin, TypeKind::Uint},
    {OpAtomicSMax, Op::AtomicMax, TypeKind::Int},
    {OpAtomicUMax, Op::AtomicMax, TypeKind::Uint},
    {OpAtomicFAddEXT, Op::AtomicAdd},
    {OpAtomicFMinEXT, Op::AtomicMin},
    {OpAtomicFMaxEXT, Op::AtomicMax},
    {OpAtomicAnd, Op::AtomicAnd},
    {OpAtomicOr, Op::AtomicOr},
    {OpAtomicXor, Op::AtomicXor},
};

bool includes(uint32_t semantics, Semantics bits) { return (semantics & static_cast<uint32_t>(bits)) != 0; }

uint32_t fencesOf(uint32_t semantics) {
  return (includes(semantics, Semantics::WorkgroupMemory) ? ir::kFenceWorkgroup : 0U) |
         (includes(semantics, Semantics::UniformMemory) ? ir::kFenceBuffers : 0U) |
         (includes(semantics, Semantics::ImageMemory) ? ir::kFenceImages : 0U);
}

ir::Scope scopeOf(uint32_t scope) {
  switch (static_cast<spv::Scope>(scope)) {
    case spv::Scope::Invocation:
    case spv::Scope::Subgroup: return ir::Scope::Wave;
    case spv::Scope::Workgroup: return ir::Scope::Workgroup;
    default: return ir::Scope::Device;
  }
}

Inst* fence(ir::Builder& b, uint32_t scope, uint32_t semantics) {
  if (fencesOf(semantics) == 0) return b.boolean(true);
  return b.op(Op::Fence, {}, {fencesOf(semantics), static_cast<uint32_t>(scopeOf(scope))});
}

/// The IR's atomics are relaxed, so a release fences before the operation and an acquire after it.
Inst* atomic(Translation& t, const Atomic& row) {
  ir::Builder& b = t.b;
  const spv::Op op = t.inst.op;
  ir::Operands operands = {t.value(0)};
  if (!operands[0]->pointee()->isScalar()) refuse(b.location, "an atomic operation on a vector");
  if (op == OpAtomicCompareExchange) {
    operands.insert(operands.end(), {t.value(5), t.value(4)});
  } else if (op == OpAtomicIIncrement || op == OpAtomicIDecrement) {
    operands.push_back(b.number(t.type, 1));
  } else if (op != OpAtomicLoad) {
    operands.push_back(t.valuesAs(row.value, 3)[0]);
  }
  const uint32_t semantics = t.constant(2);
  const Semantics both = Semantics::AcquireRelease | Semantics::SequentiallyConsistent;
  if (includes(semantics, Semantics::Release | both)) fence(b, t.constant(1), semantics);
  Inst* old = b.op(row.to, std::move(operands));
  if (includes(semantics, Semantics::Acquire | both)) fence(b, t.constant(1), semantics);
  return t.type == nullptr ? old : t.asResult(old);
}

Inst* controlBarrier(Translation& t) {
  const uint32_t semantics = t.constant(2);
  const bool isWave = scopeOf(t.constant(0)) == ir::Scope::Wave;
  // A barrier orders memory for the threads that wait at it; a wider memory scope takes a fence of its own.
  const bool reachesFurther = scopeOf(t.constant(1)) > scopeOf(t.constant(0));
  if (reachesFurther && (isWave || fencesOf(semantics) != ir::kFenceWorkgroup)) fence(t.b, t.constant(1), semantics);
  return t.b.op(isWave ? Op::WaveBarrier : Op::Barrier, {}, {fencesOf(semantics)});
}

}  // namespace

Inst* translateSynchronization(Translation& t) {
  const auto* row = std::ranges::find(kAtomics, t.inst.op, &Atomic::from);
  if (row != std::end(kAtomics)) return atomic(t, *row);
  if (t.inst.op == OpMemoryBarrier) return fence(t.b, t.constant(0), t.constant(1));
  return t.inst.op == OpControlBarrier ? controlBarrier(t) : nullptr;
}

}  // namespace shadeport::spirv
