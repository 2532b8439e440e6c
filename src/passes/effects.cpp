#include "passes/effects.h"

#include <algorithm>
#include <set>

#include "ir/walk.h"

namespace shadeport::passes {

using namespace ir;

std::vector<Function*> reachedFunctions(const Module& module) {
  std::vector<Function*> ordered;
  std::set<const Function*> seen;
  for (auto entry = module.entryPoints.rbegin(); entry != module.entryPoints.rend(); ++entry) {
    for (Function* function : calleesFirst(entry->function)) {
      if (seen.insert(function).second) ordered.push_back(function);
    }
  }
  return ordered;
}

FunctionEffects::FunctionEffects(const Module& module) {
  for (const Function* function : reachedFunctions(module)) {
    unsigned effects = kPure;
    forEachInst(function->body, [&](Inst* inst) {
      const bool isAccess = inst->is(Op::Load) || inst->is(Op::Store);
      const bool isLocal = inst->is(Op::Var) || (isAccess && rootOf(inst->operands[0])->is(Op::Var));
      if (!isLocal) effects |= of(inst) & (kReads | kWrites | kWave);
    });
    effects_[function] = effects;
  }
}

unsigned FunctionEffects::of(const Inst* inst) const {
  if (inst->is(Op::Call)) return effects_.at(inst->callee);
  const bool isLoad = inst->is(Op::Load) || inst->is(Op::RawLoad);
  return isLoad && isImmutable(inst->operands[0]) ? uint8_t{kPure} : info(inst->op).effects;
}

bool FunctionEffects::holdsWaveOperation(const Inst* inst) const {
  const auto isWave = [&](const Inst* candidate) { return (of(candidate) & kWave) != 0; };
  return isWave(inst) || std::ranges::any_of(inst->bodies, [&](const Body& body) { return anyInst(body, isWave); });
}

bool isImmutable(Inst* pointer) {
  // A read-only storage buffer is not among these: the host may bind its memory to a writable one as well.
  const Space space = pointer->type->space;
  return space == Space::Constant || space == Space::Uniform || space == Space::PushConstant ||
         space == Space::Handle || space == Space::Input;
}

}  // namespace shadeport::passes
