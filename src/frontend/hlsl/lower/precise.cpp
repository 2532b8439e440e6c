#include "frontend/hlsl/lower/emitter.h"
#include "ir/walk.h"

namespace shadeport::hlsl::lower {
namespace {

using Sources = ir::SideTable<ir::Operands>;

bool isOwnMemory(const Inst* value) {
  return value->type->is(ir::TypeKind::Pointer) && value->type->space <= ir::Space::Private;
}

/// For each variable, parameter and call, the values that flow into it.
Sources findSources(const ir::Module& module) {
  Sources sources;
  ir::forEachInst(module, [&](Inst* inst) {
    if (inst->is(Op::Store) && isOwnMemory(inst->operands[0]))
      sources[ir::rootOf(inst->operands[0])].push_back(inst->operands[1]);
    if (!inst->is(Op::Call)) return;
    for (size_t i = 0; i < inst->operands.size(); ++i) {
      Inst* parameter = inst->callee->parameters[i];
      sources[parameter].push_back(inst->operands[i]);
      if (isOwnMemory(parameter)) sources[ir::rootOf(inst->operands[i])].push_back(parameter);
    }
    ir::forEachInst(inst->callee->body, [&](Inst* inner) {
      if (inner->is(Op::Return) && !inner->operands.empty()) sources[inst].push_back(inner->operands[0]);
    });
  });
  return sources;
}

}  // namespace

void propagatePrecise(Unit& unit) {
  if (unit.precise.empty()) return;
  Sources sources = findSources(unit.module);
  ir::SideTable<bool> seen;
  for (std::vector<Inst*> pending = unit.precise; !pending.empty();) {
    Inst* inst = pending.back();
    pending.pop_back();
    if (std::exchange(seen[inst], true)) continue;
    if (inst->op >= Op::Add && inst->op <= Op::Inverse && inst->type->holdsFloats()) inst->flags |= ir::kPrecise;
    pending.insert(pending.end(), inst->operands.begin(), inst->operands.end());
    pending.insert(pending.end(), sources[inst].begin(), sources[inst].end());
  }
}

}  // namespace shadeport::hlsl::lower
