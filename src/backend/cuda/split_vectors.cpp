#include "backend/cuda/cuda_passes.h"
#include "ir/walk.h"

namespace shadeport::backend {
namespace {

using namespace ir;

/// Takes a component from where the vector was made, if that is known.
Inst* componentOf(Builder& b, Inst* vector, uint32_t index) {
  const bool isSpeltOut = vector->is(Op::Construct) && vector->operands.size() == vector->type->count;
  return isSpeltOut ? vector->operands[index] : b.extract(vector, index);
}

Inst* rebuilt(Builder& b, const Type* type, const Operands& parts) {
  Operands scalars;
  for (Inst* part : parts) {
    for (uint32_t i = 0; i < part->type->width(); ++i) scalars.push_back(componentOf(b, part, i));
  }
  return b.construct(type, scalars);
}

}  // namespace

void splitVectors(Module& module) {
  rewrite(module, [](Builder& b, Inst* inst) -> Inst* {
    if (inst->is(Op::Extract) && inst->operands[0]->is(Op::Construct) &&
        inst->operands[0]->type->is(TypeKind::Vector)) {
      return componentOf(b, inst->operands[0], inst->literals[0]);
    }
    if (!inst->type->is(TypeKind::Vector)) return nullptr;
    if (inst->is(Op::Swizzle)) {
      Operands scalars;
      for (const uint32_t index : inst->literals) scalars.push_back(componentOf(b, inst->operands[0], index));
      return b.construct(inst->type, scalars);
    }
    // gridDim is a dim3, which is no uint3.
    if (inst->is(Op::Builtin) && inst->literalAs<Builtin>(0) == Builtin::WorkgroupCount) {
      return rebuilt(b, inst->type, {b.builtin(Builtin::WorkgroupCount)});
    }
    const bool holdsVector =
        inst->is(Op::Construct) && inst->operands.size() > 1 && inst->operands.size() < inst->type->count;
    return holdsVector ? rebuilt(b, inst->type, inst->operands) : nullptr;
  });
}

}  // namespace shadeport::backend
