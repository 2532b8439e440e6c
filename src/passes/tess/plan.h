#pragma once

#include <functional>
#include <map>
#include <set>
#include <vector>

#include "passes/tess/dependences.h"

namespace shadeport::tess {

using Slice = std::set<const ir::Inst*>;

/// One copy of a part of a phase.
struct Run {
  enum class For {
    Each,  ///< In a loop over all ids.
    One,   ///< With `id` as the id.
    Own,   ///< With the id of the control-point function's own invocation.
  };
  For who = For::Each;
  uint32_t id = 0;
  Slice slice;
  Slice ownSlice;  ///< If not empty, a loop runs this instead when it comes to the function's own id.
};

/// What one function runs of a control stage.
struct Plan {
  std::vector<std::vector<Run>> phases;
  /// For each instruction that is run, a goal that needs it.
  std::map<const ir::Inst*, const ir::Inst*> reasons;
};

/// An instruction that a function must run, and for whom.
struct Goal {
  const ir::Inst* inst = nullptr;
  IdMask invocations = 0;
  bool own = false;
};

/// A goal for all invocations that get to the instruction, or for one if they all do the same there.
Goal goalForAll(const DependenceGraph& graph, const ir::Inst* inst);

struct PlanRules {
  /// False for a dependence that the function meets in another way. All are followed if this is empty.
  std::function<bool(const ir::Inst*, const Dependence&)> follows;
  /// What only the function's own invocation needs must not run for another, even in a loop.
  bool keepsOwnApart = false;
};

/// Finds the least code that reaches the goals. A phase gets a loop only if several invocations must run one
/// instruction, or if the work of two kinds of run cannot be told apart.
Plan makePlan(const DependenceGraph& graph, const std::vector<Goal>& goals, const PlanRules& rules = {});

/// What passes between a hull shader's two functions through the control points, each with its field's global.
struct Handover {
  std::map<const ir::Inst*, ir::Inst*> sent;        ///< Values that the function stores in its point as well.
  std::map<const ir::Inst*, ir::Inst*> received;    ///< Values that it reads from there, and does not compute.
  std::map<const ir::Inst*, ir::Inst*> finalReads;  ///< Loads of outputs that read the finished points.
};

/// Appends the plan's code. `ownId` is null if the plan has no run for it.
void replay(ir::Builder& b, const DependenceGraph& graph, const Plan& plan, ir::Inst* ownId,
            const Handover& handover = {});

}  // namespace shadeport::tess
