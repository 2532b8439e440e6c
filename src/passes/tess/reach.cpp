#include <algorithm>

#include "ir/constant.h"
#include "passes/tess/dependences.h"

namespace shadeport::tess {
namespace {

using namespace ir;

/// Runs the code for one invocation, with all that does not follow from its id unknown.
class Walker {
 public:
  Walker(Module& module, const Inst* idParameter, uint32_t id, SideTable<IdMask>& reach)
      : module_(module), bit_(1U << id), reach_(reach) {
    known_[idParameter] = module.scalarConstant(idParameter->type, id);
  }

  /// True if control may run off the end.
  bool walk(const Body& body) {
    return std::ranges::all_of(body, [&](const Inst* inst) { return step(inst); });
  }

 private:
  Inst* valueOf(Inst* value) const { return value->is(Op::Constant) ? value : known_.get(value); }

  Inst* evaluate(const Inst* inst) const {
    if (!inst->type->isScalar() || inst->operands.empty() || info(inst->op).effects != kPure) return nullptr;
    Operands operands;
    for (Inst* operand : inst->operands) operands.push_back(valueOf(operand));
    if (inst->is(Op::Select) && operands[0] != nullptr) return operands[operands[0]->bits != 0 ? 1 : 2];
    if (inst->type->holdsBools() && (inst->is(Op::And) || inst->is(Op::Or))) {
      Inst* decisive = module_.scalarConstant(inst->type, inst->is(Op::Or) ? 1 : 0);
      if (std::ranges::count(operands, decisive) > 0) return decisive;
    }
    if (std::ranges::count(operands, nullptr) > 0) return nullptr;
    return fold(module_, inst->op, inst->type, operands, inst->literals);
  }

  static size_t armFor(const Inst* branch, const Inst* selector) {
    if (branch->is(Op::If)) return selector->bits != 0 ? 0 : 1;
    size_t arm = 0;
    while (arm + 1 < branch->labels.size() && std::ranges::count(branch->labels[arm], selector->bits) == 0) ++arm;
    return arm;
  }

  bool step(const Inst* inst) {
    reach_[inst] |= bit_;
    known_[inst] = evaluate(inst);
    if (inst->is(Op::Break)) isLeft_[inst->target] = true;
    if (inst->bodies.empty()) return !hasEffect(inst->op, kExit);
    const Inst* selector = inst->operands.empty() ? nullptr : valueOf(inst->operands[0]);
    bool goesOn = false;
    for (size_t arm = 0; arm < inst->bodies.size(); ++arm) {
      if (selector == nullptr || arm == armFor(inst, selector)) goesOn = walk(inst->bodies[arm]) || goesOn;
    }
    return isLeft_.get(inst) || (goesOn && !inst->is(Op::Loop));
  }

  Module& module_;
  IdMask bit_;
  SideTable<IdMask>& reach_;
  SideTable<Inst*> known_;
  SideTable<bool> isLeft_;
};

}  // namespace

SideTable<IdMask> findReach(Module& module, const Function& entry, uint32_t invocations) {
  SideTable<IdMask> reach;
  for (uint32_t id = 0; id < invocations; ++id) Walker(module, entry.parameters[0], id, reach).walk(entry.body);
  return reach;
}

}  // namespace shadeport::tess
