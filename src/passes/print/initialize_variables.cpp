#include <algorithm>

#include "ir/walk.h"
#include "passes/print/print_form.h"
#include "passes/tidy.h"

namespace shadeport::passes {

using namespace ir;

void initializeVariables(Module& module) {
  SideTable<const Inst*> firstUsers;
  forEachInst(module, [&](const Inst* inst) {
    for (const Inst* operand : inst->operands) {
      if (!inst->is(Op::Access) && firstUsers[rootOf(operand)] == nullptr) firstUsers[rootOf(operand)] = inst;
    }
  });
  const auto initialize = [&](Body& body) {
    for (auto at = body.begin(); at != body.end(); ++at) {
      Inst* variable = *at;
      if (!variable->is(Op::Var) || !variable->operands.empty() || variable->type->space == Space::Workgroup) continue;
      const bool holdsArray = contains(variable->pointee(), [](const Type* type) { return type->is(TypeKind::Array); });
      const auto next = std::find_if(at, body.end(), [](const Inst* inst) { return !inst->is(Op::Var); });
      if (next == body.end() || firstUsers[variable] == nullptr) continue;
      const bool mayBeReadFirst = holdsArray ? firstUsers[variable]->is(Op::Load) : !definitelyAssigns(*next, variable);
      if (mayBeReadFirst) variable->operands = {module.zero(variable->pointee())};
    }
  };
  for (Function* function : module.functions) forEachBody(function->body, initialize);
}

}  // namespace shadeport::passes
