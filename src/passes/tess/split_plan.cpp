#include "passes/tess/split_plan.h"

#include <algorithm>
#include <bit>
#include <variant>

#include "passes/tess/interface.h"
#include "support/diagnostics.h"

namespace shadeport::tess {
namespace {

using namespace ir;
using Kind = Dependence::Kind;

bool touchesPoint(const Inst* inst) { return touchesOutput(inst) && !rootOf(inst->operands[0])->global->perPatch; }

Slice allThatRuns(const Plan& plan) {
  Slice all;
  for (const auto& reason : plan.reasons) all.insert(reason.first);
  return all;
}

/// What the control-point function alone may run: its effects, and the reads of memory that those then overwrite.
Slice findPinned(const DependenceGraph& graph, const Plan& points) {
  Slice pinned;
  for (const Inst* inst : allThatRuns(points)) {
    if (!isEffect(inst)) continue;
    pinned.insert(inst);
    for (const Dependence& need : graph[inst].needs) {
      if (need.kind == Kind::Memory) pinned.insert(need.on);
    }
  }
  return pinned;
}

/// The first of `insts` that the plan runs for another invocation than its own, effects before reads.
const Inst* findRepeated(const DependenceGraph& graph, const Plan& points, const Slice& insts) {
  const auto isRepeated = [&](const Inst* inst) {
    return std::ranges::any_of(points.phases[graph[inst].phase],
                               [&](const Run& run) { return run.who != Run::For::Own && run.slice.contains(inst); });
  };
  const Inst* found = nullptr;
  for (const Inst* inst : graph.instructions()) {
    if (!insts.contains(inst) || !isRepeated(inst)) continue;
    if (isEffect(inst)) return inst;
    if (found == nullptr) found = inst;
  }
  return found;
}

class Splitter {
 public:
  explicit Splitter(const DependenceGraph& graph) : graph_(graph) {
    for (const Inst* inst : graph.instructions()) {
      if (!inst->is(Op::Store) || !touchesPoint(inst)) continue;
      const bool isOwn = graph.isOwn(graph[inst].touches[0]);
      pointGoals_.push_back(isOwn ? Goal{inst, 0, true} : goalForAll(graph, inst));
    }
  }

  SplitPlan run() const {
    if (std::optional<SplitPlan> plain = withOwnEffects()) return std::move(*plain);
    Plan points = makePlan(graph_, pointGoals_);
    if (findRepeated(graph_, points, findPinned(graph_, points)) != nullptr) {
      points = makePlan(graph_, pointGoals_, {.keepsOwnApart = true});
      if (const Inst* repeated = findRepeated(graph_, points, findPinned(graph_, points))) refuse(points, repeated);
    }
    SplitPlan plan = withPatch(std::move(points));
    for (const Inst* value : plan.carried) checkCarried(plan, value);
    return plan;
  }

 private:
  /// A person would leave an effect that every invocation has in the control-point function, if that takes no replay.
  std::optional<SplitPlan> withOwnEffects() const {
    std::vector<Goal> goals = pointGoals_;
    for (const Inst* inst : graph_.instructions()) {
      if (isEffect(inst) && std::popcount(graph_[inst].reach) > 1) goals.push_back({inst, 0, true});
    }
    if (goals.size() == pointGoals_.size()) return std::nullopt;
    Plan points = makePlan(graph_, goals);
    if (findRepeated(graph_, points, allThatRuns(points)) != nullptr) return std::nullopt;
    SplitPlan plan = withPatch(std::move(points));
    return plan.carried.empty() ? std::optional(std::move(plan)) : std::nullopt;
  }

  SplitPlan withPatch(Plan points) const {
    const Slice pinned = findPinned(graph_, points);
    Slice finalReads;
    std::vector<Goal> goals;
    for (const Inst* inst : graph_.instructions()) {
      if (inst->is(Op::Load) && touchesPoint(inst) && graph_.readsFinalValue(inst)) finalReads.insert(inst);
      const bool writesPatch = inst->is(Op::Store) && touchesOutput(inst) && !touchesPoint(inst);
      if (writesPatch || (isEffect(inst) && !pinned.contains(inst))) goals.push_back(goalForAll(graph_, inst));
    }
    // Each effect that is left is a goal, so the order of memory needs no following.
    const auto follows = [&](const Inst* inst, const Dependence& need) {
      if (pinned.contains(inst) || need.kind == Kind::Memory) return false;
      return need.kind == Kind::Value || !finalReads.contains(inst);
    };
    SplitPlan plan{std::move(points), makePlan(graph_, goals, {follows})};
    for (const Inst* inst : graph_.instructions()) {
      if (!plan.patch.reasons.contains(inst)) continue;
      if (pinned.contains(inst)) plan.carried.push_back(inst);
      if (finalReads.contains(inst)) plan.finalReads.push_back(inst);
    }
    return plan;
  }

  [[noreturn]] static void refuse(const Plan& points, const Inst* repeated) {
    throw CompileError(
        points.reasons.at(repeated)->location,
        "this control point may depend on another invocation's side effect, so the shader cannot be "
        "split for HLSL: Direct3D computes each point alone, before any per-patch code",
        Note{repeated->location, isEffect(repeated) ? "the side effect, which must happen just once, is here"
                                                    : "this read must come before another invocation's write"});
  }

  void checkCarried(const SplitPlan& plan, const Inst* value) const {
    if (graph_[value].outerLoop == nullptr && value->type->isScalarOrVector()) return;
    throw CompileError(plan.patch.reasons.at(value)->location,
                       "this depends on a side effect that a control point depends on too, so the shader cannot be "
                       "split for HLSL: a point can hand on one scalar or vector from it, and none from inside a loop",
                       Note{value->location, "the result that both need is here"});
  }

  const DependenceGraph& graph_;
  std::vector<Goal> pointGoals_;
};

}  // namespace

SplitPlan planSplit(const DependenceGraph& graph) { return Splitter(graph).run(); }

}  // namespace shadeport::tess
