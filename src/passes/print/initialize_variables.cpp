#include <algorithm>

#include "ir/walk.h"
#include "passes/print/print_form.h"
#include "passes/tidy.h"

namespace shadeport::passes {

using namespace ir;

void initializeVariables(Module& module) {
  SideTable<const Inst*> firstUsers;
  SideTable<uint64_t> mostElementsWritten;
  forEachInst(module, [&](const Inst* inst) {
    if (inst->is(Op::Access)) return;
    for (const Inst* operand : inst->operands) {
      const Inst* root = rootOf(operand);
      if (firstUsers[root] == nullptr) firstUsers[root] = inst;
      if (!root->is(Op::Var) || inst->is(Op::Load)) continue;
      const Inst* index = operand == root ? root : pathOf(operand)[0];
      mostElementsWritten[root] += index->is(Op::Constant) || index->isSpecialized() ? 1 : root->pointee()->count;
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
      // DXC refuses a shader in which it can see an unset element reach a buffer.
      const bool hasUnsetElement = holdsArray && mostElementsWritten[variable] < variable->pointee()->count;
      if (mayBeReadFirst || hasUnsetElement) variable->operands = {module.zero(variable->pointee())};
    }
  };
  for (Function* function : module.functions) forEachBody(function->body, initialize);
}

}  // namespace shadeport::passes
