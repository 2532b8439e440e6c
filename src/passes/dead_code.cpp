#include "passes/dead_code.h"

#include <algorithm>
#include <set>
#include <utility>

#include "ir/walk.h"
#include "passes/effects.h"

namespace shadeport::passes {
namespace {

using namespace ir;

/// A variable that only this shader can read.
bool isInternal(const Inst* root) {
  if (!root->is(Op::Global)) return root->is(Op::Var);
  const Space space = root->type->space;
  return space == Space::Private || space == Space::Constant || space == Space::Workgroup;
}

/// What is stored through one such block can be read through another.
bool isOverlaid(const Inst* root) { return root->is(Op::Global) && root->global->overlaid; }

void removeUnreachedFunctions(Module& module) {
  const std::vector<Function*> ordered = reachedFunctions(module);
  const std::set<const Function*> reached(ordered.begin(), ordered.end());
  std::erase_if(module.functions, [&](const Function* function) { return !reached.contains(function); });
}

/// Marks from the side effects. A store is live once its variable is, and a construct once anything in it is.
class Liveness {
 public:
  explicit Liveness(const Module& module) : effects_(module) {
    for (const Function* function : module.functions) scan(function->body, nullptr);
    for (const EntryPoint& entry : module.entryPoints) {
      for (const Inst* size : entry.workgroupSizeValues) {
        if (size != nullptr) mark(size);
      }
    }
    for (const Function* function : module.functions) {
      markLengths(function->returnType);
      for (const Inst* parameter : function->parameters) markLengths(parameter->type);
    }
    while (!pending_.empty()) {
      const Inst* inst = pending_.back();
      pending_.pop_back();
      markLengths(inst->type);
      for (const Inst* operand : inst->operands) mark(operand);
      for (const Inst* dependent : dependents_[inst]) mark(dependent);
    }
  }

  bool isLive(const Inst* inst) const { return live_.get(inst); }

 private:
  void mark(const Inst* inst) {
    if (!std::exchange(live_[inst], true)) pending_.push_back(inst);
  }

  void markLengths(const Type* type) {
    if (type->isScalarOrVector() || !seenTypes_.insert(type).second) return;
    if (type->length != nullptr) mark(type->length);
    if (type->element != nullptr) markLengths(type->element);
    for (const StructMember& member : type->members) markLengths(member.type);
  }

  void scan(const Body& body, const Inst* parent) {
    for (const Inst* inst : body) {
      if (parent != nullptr) dependents_[inst].push_back(parent);
      if (inst->is(Op::Store) && isInternal(rootOf(inst->operands[0])) && !isOverlaid(rootOf(inst->operands[0]))) {
        dependents_[rootOf(inst->operands[0])].push_back(inst);
      } else if (inst->target != nullptr || inst->is(Op::Yield)) {
        dependents_[inst->target != nullptr ? inst->target : parent].push_back(inst);
      } else if (inst->is(Op::Loop) || (!inst->is(Op::Var) && (effects_.of(inst) & (kWrites | kExit)) != 0)) {
        // A loop with no effect may still be waiting for another thread.
        mark(inst);
      }
      for (const Body& nested : inst->bodies) scan(nested, inst);
    }
  }

  FunctionEffects effects_;
  SideTable<bool> live_;
  SideTable<std::vector<const Inst*>> dependents_;
  std::vector<const Inst*> pending_;
  std::set<const Type*> seenTypes_;
};

}  // namespace

void removeDeadCode(Module& module) {
  removeUnreachedFunctions(module);
  const Liveness liveness(module);
  for (Function* function : module.functions) {
    forEachBody(function->body,
                [&](Body& body) { std::erase_if(body, [&](const Inst* inst) { return !liveness.isLive(inst); }); });
  }
  std::erase_if(module.globals, [&](const Inst* global) {
    return (isInternal(global) || global->isSpecialized()) && !liveness.isLive(global);
  });
  const size_t functionCount = module.functions.size();
  removeUnreachedFunctions(module);
  // A function that just went may have been the last reader of a global.
  if (module.functions.size() != functionCount) removeDeadCode(module);
}

}  // namespace shadeport::passes
