#include "backend/cuda/cuda_passes.h"
#include "ir/walk.h"
#include "passes/wave/waves.h"

namespace shadeport::backend {
namespace {

using namespace ir;
using passes::kCudaLanes;

Inst* groupSize(Builder& b, const EntryPoint& entry, uint32_t axis) {
  Inst* given = entry.workgroupSizeValues[axis];
  return given == nullptr ? b.u32(entry.workgroupSize[axis]) : b.bitcast(TypeKind::Uint, given);
}

bool isFlat(const EntryPoint& entry, uint32_t axis) {
  return entry.workgroupSizeValues[axis] == nullptr && entry.workgroupSize[axis] == 1;
}

/// The product of the sizes of the axes before this one.
Inst* strideOf(Builder& b, const EntryPoint& entry, uint32_t axis) {
  if (axis == 0) return b.u32(1);
  Inst* before = strideOf(b, entry, axis - 1);
  return b.mul(before, groupSize(b, entry, axis - 1));
}

Inst* globalId(Builder& b, const EntryPoint& entry) {
  Operands id;
  for (uint32_t axis = 0; axis < 3; ++axis) {
    Inst* group = b.extract(b.builtin(Builtin::WorkgroupId), axis);
    Inst* first = b.mul(group, groupSize(b, entry, axis));
    id.push_back(isFlat(entry, axis) ? first : b.add(first, b.extract(b.builtin(Builtin::LocalInvocationId), axis)));
  }
  return b.construct(b.types().vector(b.types().u32(), 3), id);
}

Inst* localIndex(Builder& b, const EntryPoint& entry) {
  Inst* index = b.u32(0);
  for (uint32_t axis = 0; axis < 3; ++axis) {
    if (isFlat(entry, axis)) continue;
    Inst* position = b.extract(b.builtin(Builtin::LocalInvocationId), axis);
    index = b.add(index, b.mul(position, strideOf(b, entry, axis)));
  }
  return index;
}

/// The global id is long to write as a vector, so a function that uses it more than once that way gives it a name.
void shareGlobalId(Module& module, Function& function) {
  const auto isUnnamedId = [](const Inst* value) {
    return value->is(Op::Builtin) && value->name.empty() && value->literalAs<Builtin>(0) == Builtin::GlobalInvocationId;
  };
  std::vector<Inst**> uses;
  forEachInst(function.body, [&](Inst* inst) {
    for (Inst*& operand : inst->operands) {
      if (!inst->is(Op::Extract) && isUnnamedId(operand)) uses.push_back(&operand);
    }
  });
  if (uses.size() < 2) return;
  Body start;
  Inst* id = Builder(module, start, function.location).builtin(Builtin::GlobalInvocationId);
  id->name = "global_id";
  function.body.insert(function.body.begin(), id);
  for (Inst** use : uses) *use = id;
}

}  // namespace

void lowerCudaBuiltins(Module& module) {
  for (Function* function : module.functions) shareGlobalId(module, *function);
  const EntryPoint& entry = module.entry();
  rewrite(module, [&](Builder& b, Inst* inst) -> Inst* {
    if (!inst->is(Op::Builtin)) return nullptr;
    switch (inst->literalAs<Builtin>(0)) {
      case Builtin::GlobalInvocationId: return globalId(b, entry);
      case Builtin::LocalInvocationIndex: return localIndex(b, entry);
      case Builtin::LaneIndex: return b.op(Op::Rem, {localIndex(b, entry), b.u32(kCudaLanes)});
      case Builtin::WaveIndex: return b.div(localIndex(b, entry), b.u32(kCudaLanes));
      case Builtin::LaneCount: return b.u32(kCudaLanes);
      case Builtin::WaveCount: return b.div(b.add(strideOf(b, entry, 3), b.u32(kCudaLanes - 1)), b.u32(kCudaLanes));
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
