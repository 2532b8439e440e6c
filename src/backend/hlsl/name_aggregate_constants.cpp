#include "backend/hlsl/hlsl_passes.h"
#include "ir/constant.h"
#include "ir/walk.h"

namespace shadeport::backend {

using namespace ir;

void nameAggregateConstants(Module& module) {
  rewrite(module, [](Builder& b, Inst* inst) -> Inst* {
    if (inst->is(Op::Var) || inst->is(Op::Construct)) return nullptr;
    for (Inst*& operand : inst->operands) {
      const bool isAggregate = operand->type->is(TypeKind::Array) || operand->type->is(TypeKind::Struct);
      const bool isList = operand->isSpecialized() || (operand->is(Op::Constant) && !isZeroConstant(operand));
      if (!isAggregate || !isList) continue;
      operand = b.load(b.var(operand->type, "values", operand));
    }
    return nullptr;
  });
}

}  // namespace shadeport::backend
