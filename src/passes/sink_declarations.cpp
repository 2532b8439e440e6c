#include <algorithm>
#include <utility>

#include "ir/walk.h"
#include "passes/tidy.h"

namespace shadeport::passes {
namespace {

using namespace ir;

/// A statement, and the body that holds it.
struct Step {
  Inst* statement;
  const Body* body;
};

class Sinker {
 public:
  void run(Function& function) {
    findUses(function.body);
    if (movable_.empty()) return;
    for (; !movable_.empty(); movable_.pop_back()) {
      Inst* variable = movable_.back();
      Place& place = places_[variable];
      if (!place.steps.empty()) place.nextArrival = std::exchange(firstArrivals_[destination(variable)], variable);
    }
    forEachBody(function.body, [&](Body& body) { redeclare(body); });
  }

 private:
  struct Place {
    bool isMovable = false;
    size_t depth = 0;             ///< Of the declaration.
    std::vector<Step> steps;      ///< Down to the first use, as far as every use goes the same way.
    Inst* nextArrival = nullptr;  ///< The next variable that is declared before the same statement.
  };

  void findUses(const Body& body) {
    for (Inst* inst : body) {
      path_.push_back({inst, &body});
      const bool isOwn = inst->is(Op::Var) && inst->type->space != Space::Workgroup;
      if (isOwn && (inst->operands.empty() || inst->operands[0]->is(Op::Constant))) {
        places_[inst] = {.isMovable = true, .depth = path_.size() - 1};
        movable_.push_back(inst);
      }
      noteOperands(inst);
      for (const Body& nested : inst->bodies) {
        // The arms of a Choose are expressions, which can declare nothing.
        if (inst->is(Op::Choose)) {
          forEachInst(nested, [&](const Inst* part) { noteOperands(part); });
        } else {
          findUses(nested);
        }
      }
      path_.pop_back();
    }
  }

  void noteOperands(const Inst* user) {
    for (const Inst* operand : user->operands) {
      if (operand->is(Op::Var) && places_[operand].isMovable) noteUse(places_[operand].steps);
    }
  }

  void noteUse(std::vector<Step>& steps) const {
    if (steps.empty()) steps = path_;
    size_t shared = 0;
    while (shared < std::min(steps.size(), path_.size()) && steps[shared].body == path_[shared].body) ++shared;
    steps.resize(shared);
  }

  /// A variable goes into a loop only if no iteration can see what the one before left in it.
  const Inst* destination(const Inst* variable) {
    const Place& place = places_[variable];
    const Inst* innermost = place.steps.back().statement;
    if (definitelyAssigns(innermost, variable)) return innermost;
    for (size_t depth = place.depth; depth < place.steps.size(); ++depth) {
      if (place.steps[depth].statement->is(Op::Loop)) return place.steps[depth].statement;
    }
    return innermost;
  }

  void redeclare(Body& body) {
    old_.assign(body.begin(), body.end());
    body.clear();
    for (Inst* inst : old_) {
      if (inst->is(Op::Var) && places_[inst].isMovable) continue;
      bool isInitialiser = false;
      for (Inst* variable = firstArrivals_.get(inst); variable != nullptr; variable = places_[variable].nextArrival) {
        if (inst->is(Op::Store) && inst->operands[0] == variable) {
          variable->operands = {inst->operands[1]};
          variable->location = inst->location;
          isInitialiser = true;
        }
        body.push_back(variable);
      }
      if (!isInitialiser) body.push_back(inst);
    }
  }

  std::vector<Step> path_;
  std::vector<Inst*> movable_;
  SideTable<Place> places_;
  SideTable<Inst*> firstArrivals_;
  Body old_;
};

}  // namespace

bool assignsFirst(std::span<Inst* const> statements, const Inst* variable, const std::set<const Inst*>& outputs) {
  const auto matters = [&](const Inst* inst) {
    return inst->is(Op::Return) || std::ranges::count(inst->operands, variable) > 0;
  };
  const auto first = std::ranges::find_if(statements, [&](Inst* inst) { return anyWithin(inst, matters); });
  return first != statements.end() && definitelyAssigns(*first, variable, outputs);
}

bool definitelyAssigns(const Inst* inst, const Inst* variable, const std::set<const Inst*>& outputs) {
  if (inst->is(Op::Store)) return inst->operands[0] == variable && inst->literals.empty();
  if (inst->is(Op::Call)) {
    const auto argument = std::ranges::find(inst->operands, variable);
    return argument != inst->operands.end() &&
           outputs.contains(inst->callee->parameters[argument - inst->operands.begin()]);
  }
  return inst->is(Op::If) && assignsFirst(inst->bodies[0], variable, outputs) &&
         assignsFirst(inst->bodies[1], variable, outputs);
}

void sinkDeclarations(Module& module) {
  Sinker sinker;
  for (Function* function : module.functions) sinker.run(*function);
}

}  // namespace shadeport::passes
