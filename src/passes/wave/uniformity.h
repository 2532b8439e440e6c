#pragma once

#include "ir/module.h"
#include "ir/walk.h"

namespace shadeport::passes {

/// Finds the values that are the same in all the lanes that compute them together, for waves of 32 consecutive
/// threads. It may miss one, and never names one wrongly; an instruction made later counts as differing.
///
/// A variable differs once it is given a value that does, or is assigned where only some of its readers run. So the
/// counter of a loop that lanes leave one by one is uniform inside that loop, unless something reads it afterwards.
class Uniformity {
 public:
  explicit Uniformity(const ir::Module& module);

  bool isUniform(const ir::Inst* value) const {
    return value->is(ir::Op::Constant) || value->isSpecialized() || isUniform_.get(value);
  }

 private:
  ir::SideTable<bool> isUniform_;
};

}  // namespace shadeport::passes
