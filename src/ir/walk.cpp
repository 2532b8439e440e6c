#include "ir/walk.h"

#include <algorithm>
#include <set>
#include <unordered_map>

namespace shadeport::ir {
namespace {

class Rewriter {
 public:
  Rewriter(Module& module, const Rewrite& replace) : module_(module), replace_(replace) {}

  void run(Body& body) {
    Body old;
    old.swap(body);
    body.reserve(old.size());
    for (Inst* inst : old) {
      if (!replacements_.empty()) replaceOperands(inst);
      Builder builder(module_, body, inst->location);
      if (builder.ended()) break;
      if (Inst* replacement = replace_(builder, inst)) {
        adoptName(replacement, inst);
        replacements_[inst] = replacement;
        continue;
      }
      body.push_back(inst);
      for (Body& nested : inst->bodies) run(nested);
    }
  }

 private:
  void replaceOperands(Inst* inst) {
    for (Inst*& operand : inst->operands) {
      const auto found = replacements_.find(operand);
      if (found != replacements_.end()) operand = found->second;
    }
  }

  static void adoptName(Inst* replacement, const Inst* old) {
    if (old->name.empty() || !replacement->name.empty() || replacement->is(Op::Constant)) return;
    replacement->name = old->name;
    replacement->flags |= old->flags & kNameIsHint;
  }

  Module& module_;
  const Rewrite& replace_;
  std::unordered_map<const Inst*, Inst*> replacements_;
};

bool isLeftByBreak(const Inst* construct) {
  const auto leaves = [&](const Inst* inst) { return inst->is(Op::Break) && inst->target == construct; };
  return std::ranges::any_of(construct->bodies, [&](const Body& body) { return anyInst(body, leaves); });
}

}  // namespace

void rewrite(Module& module, Body& body, const Rewrite& replace) { Rewriter(module, replace).run(body); }

void rewrite(Module& module, const Rewrite& replace) {
  for (Function* function : std::vector(module.functions)) rewrite(module, function->body, replace);
}

Inst* rootOf(Inst* pointer) {
  while (pointer->is(Op::Access) || pointer->is(Op::RawAddress)) pointer = pointer->operands[0];
  return pointer;
}

Operands pathOf(const Inst* pointer) {
  Operands path;
  for (; pointer->is(Op::Access); pointer = pointer->operands[0]) {
    path.insert(path.begin(), pointer->operands.begin() + 1, pointer->operands.end());
  }
  return path;
}

bool fallsThrough(const Body& body) {
  if (body.empty()) return true;
  const Inst* last = body.back();
  if (last->bodies.empty() || last->is(Op::Choose)) return !hasEffect(last->op, kExit);
  if (!last->is(Op::Loop) && std::ranges::any_of(last->bodies, fallsThrough)) return true;
  return !last->is(Op::If) && isLeftByBreak(last);
}

std::vector<Function*> calleesFirst(Function* entry) {
  struct Step {
    Function* function;
    bool calleesDone;
  };
  std::vector<Function*> order;
  std::set<Function*> seen;
  std::vector<Step> stack = {{entry, false}};
  while (!stack.empty()) {
    const Step step = stack.back();
    stack.pop_back();
    if (step.calleesDone) order.push_back(step.function);
    if (!seen.insert(step.function).second) continue;
    stack.push_back({step.function, true});
    const auto firstCallee = static_cast<std::ptrdiff_t>(stack.size());
    forEachInst(step.function->body, [&](const Inst* inst) {
      if (inst->callee != nullptr && !seen.contains(inst->callee)) stack.push_back({inst->callee, false});
    });
    std::reverse(stack.begin() + firstCallee, stack.end());
  }
  return order;
}

SideTable<uint32_t> countUses(const Module& module) {
  SideTable<uint32_t> uses;
  forEachInst(module, [&](const Inst* inst) {
    for (const Inst* operand : inst->operands) ++uses[operand];
  });
  return uses;
}

}  // namespace shadeport::ir
