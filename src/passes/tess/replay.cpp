#include <algorithm>
#include <unordered_map>

#include "passes/tess/plan.h"

namespace shadeport::tess {
namespace {

using namespace ir;
using For = Run::For;

/// Where each invocation keeps the variables that outlive a barrier, in one function.
class SharedVariables {
 public:
  SharedVariables(Builder& b, const DependenceGraph& graph, const Plan& plan) {
    std::map<uint32_t, Uses> uses;
    for (const std::vector<Run>& runs : plan.phases) {
      for (const Run& run : runs) {
        for (const Inst* inst : run.ownSlice.empty() ? run.slice : run.ownSlice) {
          for (const Inst* operand : inst->operands) {
            if (operand->is(Op::Var) && graph.isShared(operand)) uses[operand->id].add(operand, run);
          }
        }
      }
    }
    for (const auto& [id, use] : uses) declare(b, use, graph.invocations());
  }

  /// Gives the run its own of each variable. `b` is at the run's start.
  void bind(Builder& b, const Run& run, Inst* id, std::unordered_map<const Inst*, Inst*>& copies) const {
    for (const Home& home : homes_) {
      if (home.run != nullptr && home.run != &run) continue;
      copies[home.variable] = home.copy == nullptr  ? b.var(home.variable->pointee(), home.variable->name)
                              : home.run == nullptr ? b.access(home.copy, {id})
                                                    : home.copy;
    }
  }

 private:
  struct Uses {
    const Inst* variable = nullptr;
    std::vector<const Run*> runs;

    void add(const Inst* used, const Run& run) {
      variable = used;
      if (runs.empty() || runs.back() != &run) runs.push_back(&run);
    }
  };

  struct Home {
    const Inst* variable = nullptr;
    const Run* run = nullptr;  ///< Null if `copy` is an array that all runs use.
    Inst* copy = nullptr;      ///< Null if the one run that uses the variable declares it.
  };

  void declare(Builder& b, const Uses& uses, uint32_t invocations) {
    const Inst* variable = uses.variable;
    if (uses.runs.size() == 1) return homes_.push_back({variable, uses.runs[0]});
    if (std::ranges::count(uses.runs, For::Each, &Run::who) > 0) {
      return homes_.push_back(
          {variable, nullptr, b.var(b.types().array(variable->pointee(), invocations), variable->name)});
    }
    std::map<std::pair<For, uint32_t>, Inst*> copies;
    for (const Run* run : uses.runs) {
      Inst*& copy = copies[{run->who, run->id}];
      if (copy == nullptr) copy = b.var(variable->pointee(), variable->name);
      homes_.push_back({variable, run, copy});
    }
  }

  std::vector<Home> homes_;
};

/// Copies a slice of a phase for one id.
class Copier {
 public:
  Copier(const DependenceGraph& graph, const Slice& slice, Inst* id, const Handover& handover)
      : slice_(slice), id_(id), handover_(handover) {
    copies[graph.id()] = id;
    keepsFences_ = std::ranges::any_of(
        slice, [&](const Inst* inst) { return graph[inst].memory && !handover.received.contains(inst); });
  }

  void copy(Builder b, const Inst* inst) {
    b.location = inst->location;
    const bool isRun = slice_.contains(inst);
    if (!isRun && !inst->is(Op::Var) && !(inst->is(Op::Fence) && keepsFences_)) return;
    if (const auto field = handover_.received.find(inst); field != handover_.received.end()) {
      Inst* value = copies[inst] = b.convert(inst->type, b.load(b.access(field->second, {id_})));
      value->name = inst->name;
      return;
    }
    Inst* twin = copies[inst] = b.module().create(inst->op, inst->type);
    const uint32_t number = twin->id;
    *twin = *inst;
    twin->id = number;
    if (!isRun) twin->operands.clear();
    for (Inst*& operand : twin->operands) operand = copyOf(operand);
    twin->target = copyOf(inst->target);
    if (const auto field = handover_.finalReads.find(inst); field != handover_.finalReads.end()) {
      twin->operands[0] = b.access(field->second, pathOf(twin->operands[0]));
    }
    b.append(twin);
    for (size_t i = 0; i < inst->bodies.size(); ++i) {
      twin->bodies[i].clear();
      for (const Inst* nested : inst->bodies[i]) copy(b.in(twin->bodies[i]), nested);
    }
    if (const auto field = handover_.sent.find(inst); field != handover_.sent.end()) {
      b.store(b.access(field->second, {id_}), b.convert(field->second->pointee()->element, twin));
    }
  }

  std::unordered_map<const Inst*, Inst*> copies;

 private:
  Inst* copyOf(Inst* value) const {
    const auto found = copies.find(value);
    return found == copies.end() ? value : found->second;
  }

  const Slice& slice_;
  Inst* id_;
  const Handover& handover_;
  bool keepsFences_ = false;
};

}  // namespace

void replay(Builder& b, const DependenceGraph& graph, const Plan& plan, Inst* ownId, const Handover& handover) {
  const SharedVariables shared(b, graph, plan);
  for (size_t phase = 0; phase < plan.phases.size(); ++phase) {
    for (const Run& run : plan.phases[phase]) {
      const auto emit = [&](Builder into, const Slice& slice, Inst* id) {
        Copier copier(graph, slice, id, handover);
        shared.bind(into, run, id, copier.copies);
        copier.copy(into, graph.phases()[phase]);
      };
      if (run.who != For::Each) {
        emit(b, run.slice, run.who == For::Own ? ownId : b.u32(run.id));
        continue;
      }
      b.countedLoop(b.u32(graph.invocations()), ownId != nullptr ? "point_id" : "id", [&](Builder& inside, Inst* id) {
        if (run.ownSlice.empty()) return emit(inside, run.slice, id);
        Inst* test = inside.ifElse(inside.op(Op::Eq, {id, ownId}));
        emit(inside.in(test->bodies[0]), run.ownSlice, ownId);
        emit(inside.in(test->bodies[1]), run.slice, id);
      });
    }
  }
}

}  // namespace shadeport::tess
