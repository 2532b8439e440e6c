#pragma once

#include <vector>

#include "passes/tess/plan.h"

namespace shadeport::tess {

/// How a control stage divides between a hull shader's two functions. Direct3D runs the control-point function for
/// each id and then the patch-constant function once, so a side effect goes in just one of them: in the first if a
/// point depends on it or if it is that point's own business, and else in the second.
struct SplitPlan {
  Plan points;
  Plan patch;
  /// Results of the first function's side effects that the second needs, in program order.
  std::vector<const ir::Inst*> carried;
  /// The second function's loads of control points that are finished by then.
  std::vector<const ir::Inst*> finalReads;
};

/// Throws CompileError, with both lines, if a control point depends on another invocation's side effect.
SplitPlan planSplit(const DependenceGraph& graph);

}  // namespace shadeport::tess
