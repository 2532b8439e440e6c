#pragma once

#include "ir/walk.h"

namespace shadeport::passes {

/// Sees through the variables that only give a value its name from the source.
class FixedVariables {
 public:
  explicit FixedVariables(const ir::Module& module) {
    forEachInst(module, [&](const ir::Inst* inst) {
      for (const ir::Inst* operand : inst->operands) {
        if (operand->is(ir::Op::Var) && !inst->is(ir::Op::Load)) mayChange_[operand] = true;
      }
    });
  }

  /// What such a variable was given, for a load of one; else the value itself.
  const ir::Inst* resolve(const ir::Inst* value) const {
    if (!value->is(ir::Op::Load)) return value;
    const ir::Inst* variable = value->operands[0];
    const bool isFixed = variable->is(ir::Op::Var) && !variable->operands.empty() && !mayChange_.get(variable);
    return isFixed ? resolve(variable->operands[0]) : value;
  }

 private:
  ir::SideTable<bool> mayChange_;
};

}  // namespace shadeport::passes
