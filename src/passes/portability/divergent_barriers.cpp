// Runs the program on "may differ between threads" in place of values. It follows the order of statements and
// analyses a function for each pattern of arguments, since a warning that is often wrong gets turned off.
#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "ir/walk.h"
#include "passes/portability/portability.h"

namespace shadeport::passes {
namespace {

using namespace ir;

/// A bit for each component of a vector that may differ. Any other value has all bits or none.
using Differs = uint8_t;
constexpr Differs kAll = 0xF;

/// What differs in each variable at one point of a function. Empty where the point is never reached.
using Variables = std::optional<std::map<const Inst*, Differs>>;

bool join(Variables& into, const Variables& other) {
  if (!other) return false;
  bool grew = !into;
  if (!into) into.emplace();
  for (const auto& [variable, differs] : *other) {
    Differs& known = (*into)[variable];
    grew = grew || (differs & ~known) != 0;
    known |= differs;
  }
  return grew;
}

struct Summary {
  Differs result = 0;
  Variables atExit;
};

struct Shared {
  const EntryPoint& entry;
  std::set<const Inst*> differingPrivates;
  std::map<std::tuple<const Function*, std::vector<Differs>, const Inst*>, Summary> summaries;
  std::map<uint32_t, DivergentBarrier> found;
};

class FunctionRun {
 public:
  /// `parted` is the branch at which the callers' threads have parted, or null.
  FunctionRun(Shared& shared, const Inst* parted) : shared_(shared), parted_(parted) {}

  Summary run(const Function& function, const std::vector<Differs>& arguments) {
    variables_.emplace();
    for (size_t i = 0; i < arguments.size(); ++i) {
      const Inst* parameter = function.parameters[i];
      (parameter->type->is(TypeKind::Pointer) ? (*variables_)[parameter] : values_[parameter]) = arguments[i];
    }
    visit(function.body);
    join(summary_.atExit, variables_);
    return summary_;
  }

 private:
  struct Construct {
    const Inst* inst;
    const Inst* branch = nullptr;          ///< Where threads parted that meet again at this construct's end.
    const Inst* branchThisTime = nullptr;  ///< The same for the end of this iteration.
    Variables atEnd;
    Variables atContinue;
  };

  Differs of(const Inst* value) const {
    const auto found = values_.find(value);
    return found == values_.end() ? 0 : found->second;
  }
  Differs ofAny(const Operands& values) const {
    return std::ranges::any_of(values, [&](const Inst* value) { return of(value) != 0; }) ? kAll : 0;
  }

  /// The branch that keeps some threads away from here, among the constructs from `depth` inwards.
  const Inst* branchFrom(size_t depth) const {
    for (size_t i = enclosing_.size(); i-- > depth;) {
      if (const Inst* branch = enclosing_[i].branch != nullptr ? enclosing_[i].branch : enclosing_[i].branchThisTime)
        return branch;
    }
    return nullptr;
  }
  const Inst* branchHere() const {
    const Inst* inside = branchFrom(0);
    return inside != nullptr ? inside : returnedAt_ != nullptr ? returnedAt_ : parted_;
  }

  void visit(const Body& body) {
    for (const Inst* inst : body) {
      if (!variables_) return;
      if (!inst->bodies.empty()) {
        visitConstruct(inst);
      } else if (hasEffect(inst->op, kExit)) {
        visitExit(inst);
      } else {
        values_[inst] |= evaluate(inst);
      }
    }
  }

  void visitConstruct(const Inst* inst) {
    enclosing_.push_back({inst, ofAny(inst->operands) != 0 ? inst : loopBranches_[inst]});
    if (inst->is(Op::Loop)) {
      visitLoop(inst);
    } else {
      const Variables before = variables_;
      for (const Body& body : inst->bodies) {
        variables_ = before;
        visit(body);
        join(enclosing_.back().atEnd, variables_);
      }
    }
    variables_ = std::move(enclosing_.back().atEnd);
    enclosing_.pop_back();
  }

  /// What was learnt of a loop is kept for its next visit, so that nested loops do not multiply the work.
  void visitLoop(const Inst* loop) {
    Variables& atHead = loopHeads_[loop];
    join(atHead, variables_);
    for (bool grew = true; grew;) {
      const auto known = std::pair(enclosing_.back().branch != nullptr, returnedAt_ != nullptr);
      variables_ = atHead;
      visit(loop->bodies[0]);
      join(variables_, enclosing_.back().atContinue);
      enclosing_.back().branchThisTime = nullptr;
      visit(loop->bodies[1]);
      grew =
          join(atHead, variables_) || known != std::pair(enclosing_.back().branch != nullptr, returnedAt_ != nullptr);
    }
    loopBranches_[loop] = enclosing_.back().branch;
  }

  void visitExit(const Inst* exit) {
    const auto target = std::ranges::find(enclosing_, exit->target, &Construct::inst);
    if (exit->is(Op::Return)) {
      if (returnedAt_ == nullptr) returnedAt_ = branchFrom(0);
      summary_.result |= returnedAt_ != nullptr ? kAll : ofAny(exit->operands);
      join(summary_.atExit, variables_);
    } else if (target != enclosing_.end()) {
      const bool isBreak = exit->is(Op::Break);
      const Inst*& branch = isBreak ? target->branch : target->branchThisTime;
      if (branch == nullptr)
        branch = isBreak && target->branchThisTime != nullptr ? target->branchThisTime
                                                              : branchFrom(target - enclosing_.begin() + 1);
      join(isBreak ? target->atEnd : target->atContinue, variables_);
    }
    variables_.reset();
  }

  Differs evaluate(const Inst* inst) {
    switch (inst->op) {
      case Op::Builtin: return ofBuiltin(inst->literalAs<Builtin>(0));
      case Op::Extract:
        return (of(inst->operands[0]) & componentOf(inst->operands[0]->type, inst->literals[0])) != 0 ? kAll : 0;
      case Op::Convert:
      case Op::Bitcast:
        return inst->type->width() == inst->operands[0]->type->width() ? of(inst->operands[0]) : ofAny(inst->operands);
      case Op::Var:
        if (variables_) (*variables_)[inst] = inst->operands.empty() ? 0 : of(inst->operands[0]);
        return 0;
      case Op::Load: return load(inst->operands[0]);
      case Op::Store: store(inst->operands[0], of(inst->operands[1])); return 0;
      case Op::Call: return call(inst);
      case Op::Barrier:
        if (const Inst* branch = branchHere())
          shared_.found.emplace(inst->id, DivergentBarrier{inst->location, branch->location});
        return 0;
      case Op::WaveElect:
      case Op::ReadClock: return kAll;
      case Op::WaveReduce: return inst->literalAs<Scan>(1) == Scan::Whole ? ofAny(inst->operands) : kAll;
      default: return isAtomic(inst->op) && !inst->is(Op::AtomicLoad) ? kAll : ofAny(inst->operands);
    }
  }

  static Differs componentOf(const Type* type, uint64_t index) {
    return type->is(TypeKind::Vector) && index < 4 ? 1U << index : kAll;
  }

  Differs ofBuiltin(Builtin builtin) const {
    Differs axes = 0;
    for (size_t axis = 0; axis < 3; ++axis) {
      if (shared_.entry.workgroupSize[axis] > 1 || shared_.entry.workgroupSizeValues[axis] != nullptr)
        axes |= 1U << axis;
    }
    if (builtin == Builtin::GlobalInvocationId || builtin == Builtin::LocalInvocationId) return axes;
    const bool isCommon = builtin == Builtin::WorkgroupId || builtin == Builtin::WorkgroupCount ||
                          builtin == Builtin::LaneCount || builtin == Builtin::WaveCount;
    return isCommon || axes == 0 ? 0 : kAll;
  }

  Differs load(const Inst* pointer) {
    const Inst* root = rootOf(pointer);
    if (of(pointer) != 0 || shared_.differingPrivates.contains(root)) return kAll;
    if (!variables_ || !variables_->contains(root)) return 0;
    const Differs held = variables_->at(root);
    if (root == pointer) return held;
    const Inst* index = pathOf(pointer)[0];
    return (held & (index->is(Op::Constant) ? componentOf(root->pointee(), index->bits) : kAll)) != 0 ? kAll : 0;
  }

  void store(const Inst* pointer, Differs value) {
    const Inst* root = rootOf(pointer);
    const bool isWhole = root == pointer;
    // Threads that have returned read this variable no more, so only the branches around the store count.
    if (branchFrom(0) != nullptr || of(pointer) != 0 || (!isWhole && value != 0)) value = kAll;
    if (root->is(Op::Global)) {
      if (root->type->space == Space::Private && (value != 0 || branchHere() != nullptr))
        shared_.differingPrivates.insert(root);
    } else if (variables_ && !root->is(Op::PointerAt)) {
      Differs& held = (*variables_)[root];
      held = isWhole ? value : held | value;
    }
  }

  Differs call(const Inst* call) {
    std::vector<Differs> arguments;
    for (const Inst* argument : call->operands) {
      arguments.push_back(argument->type->is(TypeKind::Pointer) ? load(argument) : of(argument));
    }
    const auto key = std::tuple(static_cast<const Function*>(call->callee), arguments, branchHere());
    if (!shared_.summaries.contains(key)) {
      Summary summary = FunctionRun(shared_, branchHere()).run(*call->callee, arguments);
      shared_.summaries.emplace(key, std::move(summary));
    }
    const Summary& summary = shared_.summaries.at(key);
    for (size_t i = 0; i < arguments.size() && summary.atExit; ++i) {
      const auto changed = summary.atExit->find(call->callee->parameters[i]);
      if (changed != summary.atExit->end()) store(call->operands[i], changed->second);
    }
    return summary.result;
  }

  Shared& shared_;
  const Inst* parted_;
  const Inst* returnedAt_ = nullptr;
  Variables variables_;
  Summary summary_;
  std::map<const Inst*, Differs> values_;
  std::map<const Inst*, Variables> loopHeads_;
  std::map<const Inst*, const Inst*> loopBranches_;
  std::vector<Construct> enclosing_;
};

}  // namespace

std::vector<DivergentBarrier> findDivergentBarriers(const Module& module) {
  Shared shared{module.entry()};
  bool hasBarrier = false;
  forEachInst(module, [&](const Inst* inst) { hasBarrier = hasBarrier || inst->is(Op::Barrier); });
  for (bool grew = hasBarrier; grew;) {
    const size_t known = shared.differingPrivates.size();
    shared.summaries.clear();
    FunctionRun(shared, nullptr).run(*module.entry().function, {});
    grew = shared.differingPrivates.size() > known;
  }
  std::vector<DivergentBarrier> barriers;
  for (const auto& [id, each] : shared.found) {
    if (std::ranges::count(barriers, each.barrier, &DivergentBarrier::barrier) == 0) barriers.push_back(each);
  }
  return barriers;
}

}  // namespace shadeport::passes
