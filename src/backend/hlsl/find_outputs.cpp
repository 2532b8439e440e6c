#include <algorithm>
#include <span>

#include "backend/hlsl/hlsl_passes.h"
#include "ir/constant.h"
#include "ir/walk.h"
#include "passes/effects.h"
#include "passes/tidy.h"

namespace shadeport::backend {
namespace {

using namespace ir;

/// Such a variable was zeroed only because an `inout` argument is read.
void dropZeros(const Body& body, const OutputParameters& outputs) {
  const auto isUnset = [](const Inst* inst) {
    return inst->is(Op::Var) && !inst->has(kLoopHeader) && !inst->operands.empty() && isZeroConstant(inst->operands[0]);
  };
  for (auto call = body.begin(); call != body.end(); ++call) {
    if (!(*call)->is(Op::Call)) continue;
    for (auto before = call; before != body.begin() && (*(before - 1))->is(Op::Var);) {
      Inst* variable = *--before;
      if (isUnset(variable) && passes::definitelyAssigns(*call, variable, outputs)) variable->operands.clear();
    }
  }
}

}  // namespace

void findOutputs(Module& module, OutputParameters& outputs) {
  if (!module.mayHold(Op::Call)) return;
  for (Function* function : passes::reachedFunctions(module)) {
    for (const Inst* parameter : function->parameters) {
      if (parameter->type->is(TypeKind::Pointer) && passes::assignsFirst(function->body, parameter, outputs))
        outputs.insert(parameter);
    }
    if (!outputs.empty()) forEachBody(function->body, [&](const Body& body) { dropZeros(body, outputs); });
  }
}

}  // namespace shadeport::backend
