#include "backend/cuda/cuda_passes.h"
#include "ir/walk.h"
#include "passes/wave/waves.h"

namespace shadeport::backend {
namespace {

using namespace ir;
using passes::kCudaLanes;

Inst* globalId(Builder& b, const EntryPoint& entry) {
  Operands id;
  for (uint32_t axis = 0; axis < 3; ++axis) {
    const uint32_t size = entry.workgroupSize[axis];
    Inst* first = b.mul(b.extract(b.builtin(Builtin::WorkgroupId), axis), b.u32(size));
    id.push_back(size == 1 ? first : b.add(first, b.extract(b.builtin(Builtin::LocalInvocationId), axis)));
  }
  return b.construct(b.types().vector(b.types().u32(), 3), id);
}

Inst* localIndex(Builder& b, const EntryPoint& entry) {
  Inst* index = b.u32(0);
  uint32_t stride = 1;
  for (uint32_t axis = 0; axis < 3; stride *= entry.workgroupSize[axis++]) {
    if (entry.workgroupSize[axis] == 1) continue;
    index = b.add(index, b.mul(b.extract(b.builtin(Builtin::LocalInvocationId), axis), b.u32(stride)));
  }
  return index;
}

}  // namespace

void lowerCudaBuiltins(Module& module) {
  const EntryPoint& entry = module.entry();
  rewrite(module, [&](Builder& b, Inst* inst) -> Inst* {
    if (!inst->is(Op::Builtin)) return nullptr;
    switch (inst->literalAs<Builtin>(0)) {
      case Builtin::GlobalInvocationId: return globalId(b, entry);
      case Builtin::LocalInvocationIndex: return localIndex(b, entry);
      case Builtin::LaneIndex: return b.op(Op::Rem, {localIndex(b, entry), b.u32(kCudaLanes)});
      case Builtin::WaveIndex: return b.div(localIndex(b, entry), b.u32(kCudaLanes));
      case Builtin::LaneCount: return b.u32(kCudaLanes);
      case Builtin::WaveCount: return b.u32((entry.threadCount() + kCudaLanes - 1) / kCudaLanes);
      default: return nullptr;
    }
  });
}

void convertGridSize(Module& module) {
  rewrite(module, [](Builder& b, Inst* inst) -> Inst* {
    if (inst->is(Op::Extract)) return nullptr;
    for (Inst*& operand : inst->operands) {
      if (!operand->is(Op::Builtin) || operand->literalAs<Builtin>(0) != Builtin::WorkgroupCount) continue;
      operand = b.construct(operand->type, {b.extract(operand, 0), b.extract(operand, 1), b.extract(operand, 2)});
    }
    return nullptr;
  });
  // A name would declare it as a uint3.
  forEachInst(module, [](Inst* inst) {
    if (inst->is(Op::Builtin) && inst->literalAs<Builtin>(0) == Builtin::WorkgroupCount) inst->name.clear();
  });
}

}  // namespace shadeport::backend
