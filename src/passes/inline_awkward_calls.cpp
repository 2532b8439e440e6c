#include <set>

#include "ir/walk.h"
#include "passes/inline_calls.h"
#include "passes/tidy.h"

namespace shadeport::passes {
namespace {

using namespace ir;

bool holdsHandle(const Type* type) {
  return contains(type, [](const Type* inner) { return inner->isHandle(); });
}

bool passesDistinctLocals(const Inst* call) {
  if (holdsHandle(call->type)) return false;
  std::set<const Inst*> seen;
  for (const Inst* argument : call->operands) {
    if (holdsHandle(argument->type)) return false;
    if (!argument->type->is(TypeKind::Pointer)) continue;
    const bool isWholeLocal = argument->is(Op::Var) || argument->is(Op::Parameter);
    if (!isWholeLocal || !seen.insert(argument).second) return false;
  }
  return true;
}

/// The call in an entry point that does nothing but fetch built-ins for it.
const Inst* wrappedCall(const Function& entry) {
  if (entry.body.empty() || !entry.body.back()->is(Op::Call) || !entry.returnType->is(TypeKind::Void)) return nullptr;
  const Inst* call = entry.body.back();
  const bool isWrapper = !anyInst(entry.body, [&](Inst* inst) {
    if (inst->is(Op::Store))
      return !rootOf(inst->operands[0])->is(Op::Var) && inst->operands[0]->type->space != Space::Private;
    return inst != call && !inst->is(Op::Var) && !inst->is(Op::Load) && info(inst->op).effects != kPure;
  });
  return isWrapper ? call : nullptr;
}

}  // namespace

void inlineAwkwardCalls(Module& module) {
  Function& entry = *module.entry().function;
  const Inst* wrapped = wrappedCall(entry);
  if (wrapped != nullptr) {
    // The callee's names are the author's, and the wrapper's are not.
    for (size_t i = 0; i < wrapped->operands.size(); ++i) {
      Inst* argument = wrapped->operands[i];
      if (argument->is(Op::Var) && argument->name.empty()) argument->name = wrapped->callee->parameters[i]->name;
    }
  }
  inlineCalls(module, [&](const Inst* call) { return call == wrapped || !passesDistinctLocals(call); });
  // A return from the real entry point is still a return.
  if (wrapped == nullptr || entry.body.empty() || !entry.body.back()->is(Op::Block)) return;
  const Inst* block = entry.body.back();
  forEachInst(block->bodies[0], [&](Inst* inst) {
    if (inst->target != block) return;
    inst->op = Op::Return;
    inst->target = nullptr;
  });
}

}  // namespace shadeport::passes
