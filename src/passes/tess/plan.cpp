#include "passes/tess/plan.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace shadeport::tess {
namespace {

using namespace ir;
using For = Run::For;

IdMask lowestOf(IdMask mask) { return mask & (0U - mask); }

/// A phase needs nothing of a later one, so each is settled in turn from the last.
class Planner {
 public:
  Planner(const DependenceGraph& graph, const PlanRules& rules)
      : graph_(graph), rules_(rules), goals_(graph.phases().size()) {}

  Plan run(const std::vector<Goal>& goals) {
    for (const Goal& goal : goals) demand(goal, goal.inst);
    plan_.phases.resize(goals_.size());
    for (size_t phase = goals_.size(); phase-- > 0;) {
      plan_.phases[phase] = runsFor(goals_[phase]);
      for (const Run& run : plan_.phases[phase]) {
        demandEarlier(run.slice, run);
        demandEarlier(run.ownSlice, {For::Own});
      }
    }
    return std::move(plan_);
  }

 private:
  /// By position, so that the plan does not depend on addresses.
  using Goals = std::map<uint32_t, Goal>;

  void demand(Goal goal, const Inst* reason) {
    const DependenceGraph::Node& node = graph_[goal.inst];
    goal.invocations &= node.reach;
    if (node.reach == 0 || (goal.invocations == 0 && !goal.own)) return;
    Goal& all = goals_[node.phase][node.position];
    all = {goal.inst, all.invocations | goal.invocations, all.own || goal.own};
    plan_.reasons.emplace(goal.inst, reason);
  }

  IdMask invocationsOf(const Run& run) const { return run.who == For::One ? 1U << run.id : graph_.everyone(); }
  bool follows(const Inst* inst, const Dependence& need) const { return !rules_.follows || rules_.follows(inst, need); }

  /// Adds the instruction and all that it needs in its phase.
  void include(Slice& slice, const Inst* goal, IdMask invocations) {
    for (std::vector<const Inst*> pending = {goal}; !pending.empty();) {
      const Inst* inst = pending.back();
      pending.pop_back();
      if ((graph_[inst].reach & invocations) == 0 || !slice.insert(inst).second) continue;
      plan_.reasons.emplace(inst, plan_.reasons.at(goal));
      for (const Dependence& need : graph_[inst].needs) {
        if (graph_[need.on].phase == graph_[inst].phase && follows(inst, need)) pending.push_back(need.on);
      }
    }
  }

  std::vector<const Inst*> inOrder(const Slice& slice) const {
    std::vector<const Inst*> ordered(slice.begin(), slice.end());
    std::ranges::sort(ordered, {}, [&](const Inst* inst) { return graph_[inst].position; });
    return ordered;
  }

  void absorb(Slice& into, Slice& from) {
    for (const Inst* inst : inOrder(std::exchange(from, {}))) include(into, inst, graph_.everyone());
  }

  bool interfere(const Slice& a, const Slice& b) const {
    return !b.empty() && std::ranges::any_of(a, [&](const Inst* one) {
      const bool matters = graph_[one].memory || !graph_[one].touches.empty() || isEffect(one);
      return matters && std::ranges::any_of(b, [&](const Inst* other) { return graph_.interfere(one, other); });
    });
  }

  // Runs for two different ids are independent, as invocations are. Any other two may be one invocation's.
  void joinInterfering(Run& each, std::map<uint32_t, Slice>& ones, std::vector<Slice>& owns) {
    for (bool changed = true; changed;) {
      const size_t before = each.slice.size() + each.ownSlice.size();
      for (auto& one : ones) {
        const auto meets = [&](const Slice& other) { return interfere(one.second, other); };
        if (meets(each.slice) || meets(each.ownSlice) || std::ranges::any_of(owns, meets))
          absorb(each.slice, one.second);
      }
      for (Slice& own : owns) {
        if (!interfere(own, each.slice) && !interfere(own, each.ownSlice)) continue;
        absorb(rules_.keepsOwnApart ? each.ownSlice : each.slice, own);
      }
      changed = each.slice.size() + each.ownSlice.size() != before;
    }
    if (!each.ownSlice.empty()) each.ownSlice.insert(each.slice.begin(), each.slice.end());
  }

  std::vector<Run> runsFor(const Goals& goals) {
    Run each;
    std::map<uint32_t, Slice> ones;
    std::vector<Slice> owns;  // One for each goal, so that a loop takes in only those that it must.
    for (const auto& [position, goal] : goals) {
      if (goal.own) include(owns.emplace_back(), goal.inst, graph_.everyone());
      if (std::has_single_bit(goal.invocations)) {
        include(ones[std::countr_zero(goal.invocations)], goal.inst, goal.invocations);
      } else if (goal.invocations != 0) {
        include(each.slice, goal.inst, graph_.everyone());
      }
    }
    joinInterfering(each, ones, owns);
    std::vector<Run> runs = {std::move(each)};
    for (auto& [id, slice] : ones) runs.push_back({For::One, id, std::move(slice)});
    Slice& own = runs.emplace_back(Run{For::Own}).slice;
    for (const Slice& part : owns) own.insert(part.begin(), part.end());
    std::erase_if(runs, [](const Run& run) { return run.slice.empty(); });
    return runs;
  }

  void demandEarlier(const Slice& slice, const Run& run) {
    const bool isOwn = run.who == For::Own;
    for (const Inst* inst : inOrder(slice)) {
      const IdMask runners = isOwn ? 0 : invocationsOf(run) & graph_[inst].reach;
      for (const Dependence& need : graph_[inst].needs) {
        if (graph_[need.on].phase == graph_[inst].phase || !follows(inst, need)) continue;
        Goal goal{need.on, need.invocations};
        if (need.invocations == 0) goal = {need.on, runners, isOwn};
        // What all store alike, any can store.
        if (need.kind == Dependence::Kind::Stored && need.invocations != 0 && graph_[need.on].isUniform) {
          goal = {need.on, lowestOf(runners), isOwn};
        }
        demand(goal, plan_.reasons.at(inst));
      }
    }
  }

  const DependenceGraph& graph_;
  const PlanRules& rules_;
  std::vector<Goals> goals_;
  Plan plan_;
};

}  // namespace

Goal goalForAll(const DependenceGraph& graph, const Inst* inst) {
  return {inst, graph[inst].isUniform ? lowestOf(graph[inst].reach) : graph[inst].reach};
}

Plan makePlan(const DependenceGraph& graph, const std::vector<Goal>& goals, const PlanRules& rules) {
  return Planner(graph, rules).run(goals);
}

}  // namespace shadeport::tess
