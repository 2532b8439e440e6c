#include "passes/wave/uniformity.h"

#include <algorithm>
#include <set>
#include <utility>

#include "passes/effects.h"
#include "passes/fixed_variables.h"
#include "passes/wave/group_size.h"
#include "passes/wave/waves.h"

namespace shadeport::passes {
namespace {

using namespace ir;

bool givesAllLanesOneValue(const Inst* inst) {
  if (inst->is(Op::WaveReduce)) {
    return inst->literalAs<Scan>(1) == Scan::Whole && inst->literals[2] == 0 && inst->operands.size() == 1;
  }
  return inst->is(Op::WaveAll) || inst->is(Op::WaveAny) || inst->is(Op::WaveAllEqual) || inst->is(Op::WaveBallot) ||
         inst->is(Op::WaveBroadcastFirst);
}

/// Spreads divergence until nothing changes. For a variable or a pointer, it is the contents that diverge; a
/// construct diverges if its lanes can part before its end.
class Divergence {
 public:
  explicit Divergence(const Module& module) : entry_(module.entry()), fixed_(module) {
    uint32_t position = 0;
    for (const Function* function : module.functions) number(function->body, position, 0);
    do {
      changed_ = false;
      for (const Function* function : module.functions) {
        function_ = function;
        visit(function->body);
      }
    } while (changed_);
  }

  bool diverges(const Inst* inst) const { return diverges_.get(inst); }

 private:
  /// In program order: the instructions inside a construct, or from a variable's first read to its last.
  struct Span {
    uint32_t first = UINT32_MAX;
    uint32_t last = 0;
    size_t depth = 0;
  };

  void number(const Body& body, uint32_t& position, size_t depth) {
    for (const Inst* inst : body) {
      ++position;
      spans_[inst].depth = depth;
      if (inst->is(Op::Load)) {
        Span& reads = spans_[rootOf(inst->operands[0])];
        reads = {std::min(reads.first, position), position, reads.depth};
      }
      if (inst->bodies.empty()) continue;
      spans_[inst].first = position;
      for (const Body& nested : inst->bodies) number(nested, position, depth + 1);
      spans_[inst].last = position;
    }
  }

  void mark(const Inst* inst) { changed_ = !std::exchange(diverges_[inst], true) || changed_; }

  bool anyDiverges(const Operands& values) const {
    return std::ranges::any_of(values, [&](const Inst* value) { return diverges(value); });
  }

  void visit(const Body& body) {
    for (Inst* inst : body) {
      if (inst->is(Op::Store)) visitStore(inst);
      if (hasEffect(inst->op, kExit)) visitExit(inst);
      if (inst->is(Op::Call)) visitCall(inst);
      if (differs(inst)) mark(inst);
      enclosing_.push_back(inst);
      for (const Body& nested : inst->bodies) visit(nested);
      enclosing_.pop_back();
    }
  }

  bool differs(Inst* inst) const {
    if (inst->is(Op::Builtin)) return builtinDiffers(inst->literalAs<Builtin>(0));
    if (inst->is(Op::Call)) return divergentResults_.contains(inst->callee);
    if (inst->is(Op::Extract) && isSameAcrossRow(inst)) return false;
    if (ignoresLane(inst)) return false;
    if (inst->is(Op::Load) && !isPrivateOrFixed(inst->operands[0])) return true;
    if (inst->is(Op::BallotCount) && inst->literalAs<Scan>(0) != Scan::Whole) return true;
    if (inst->is(Op::WaveBroadcast) || inst->is(Op::WaveShuffle)) return diverges(inst->operands[1]);
    if (hasEffect(inst->op, kWave)) return !givesAllLanesOneValue(inst);
    if (inst->is(Op::ImageLoad) && inst->operands[0]->type->image.storage) return true;
    return isAtomic(inst->op) || inst->is(Op::ReadClock) || anyDiverges(inst->operands);
  }

  static bool builtinDiffers(Builtin builtin) {
    return builtin != Builtin::WorkgroupId && builtin != Builtin::WorkgroupCount && builtin != Builtin::LaneCount &&
           builtin != Builtin::WaveIndex && builtin != Builtin::WaveCount;
  }

  /// The y or z of a thread's id, where the group's shape keeps a wave from crossing it.
  bool isSameAcrossRow(const Inst* extract) const {
    const Inst* id = extract->operands[0];
    if (!id->is(Op::Builtin) || id->literalAs<Builtin>(0) > Builtin::LocalInvocationId) return false;
    const uint32_t axis = extract->literals[0];
    uint32_t run = 1;
    for (uint32_t i = 0; i < axis; ++i) run *= std::max(fixedSize(entry_, i), 1U);
    return run % kCudaLanes == 0 || fixedSize(entry_, axis) == 1;
  }

  /// True for a multiple of 32 that is the same in the whole wave, plus the lane's number.
  bool countsLanes(const Inst* value) const {
    const Inst* id = value->is(Op::Extract) && value->literals[0] == 0 ? fixed_.resolve(value->operands[0]) : value;
    if (!id->is(Op::Builtin)) return false;
    if (id == value) return id->literalAs<Builtin>(0) == Builtin::LocalInvocationIndex;
    const uint32_t row = fixedSize(entry_, 0);
    return id->literalAs<Builtin>(0) <= Builtin::LocalInvocationId && row != 0 && row % kCudaLanes == 0;
  }

  /// Such as `thread / 32` or `thread < 64`, by which shaders tell their waves apart.
  bool ignoresLane(const Inst* inst) const {
    const bool dividesOrCompares = inst->is(Op::Div) || inst->is(Op::Lt) || inst->is(Op::Ge);
    if ((!dividesOrCompares && !inst->is(Op::Shr)) || !countsLanes(fixed_.resolve(inst->operands[0]))) return false;
    const Inst* by = fixed_.resolve(inst->operands[1]);
    if (by->is(Op::Builtin)) return dividesOrCompares && by->literalAs<Builtin>(0) == Builtin::LaneCount;
    return by->is(Op::Constant) && by->type->isScalar() &&
           (dividesOrCompares ? by->bits % kCudaLanes == 0 : by->bits >= 5);
  }

  /// Lanes do not run in step, so memory that another thread can write may change between their loads.
  static bool isPrivateOrFixed(Inst* pointer) {
    const Inst* root = rootOf(pointer);
    return root->is(Op::Var) || isImmutable(pointer) || root->type->space == Space::Handle ||
           (root->is(Op::Global) && root->global->readOnly && !root->global->coherent);
  }

  void visitStore(const Inst* store) {
    const Inst* variable = rootOf(store->operands[0]);
    if (!variable->is(Op::Var)) return;
    if (anyDiverges(store->operands)) return mark(variable);
    const Span reads = spans_[variable];
    bool repeats = false;
    for (const Inst* construct : std::span(enclosing_).subspan(reads.depth)) {
      const bool holdsAllReads = spans_[construct].first < reads.first && reads.last <= spans_[construct].last;
      if (skipsByContinue_.contains(construct) || (diverges(construct) && (repeats || !holdsAllReads))) mark(variable);
      repeats = repeats || construct->is(Op::Loop);
    }
  }

  void visitExit(const Inst* exit) {
    const auto target = std::ranges::find(enclosing_, exit->target);
    const auto inside = target == enclosing_.end() ? enclosing_.begin() : target + 1;
    const bool onlySome =
        std::any_of(inside, enclosing_.end(), [&](const Inst* construct) { return diverges(construct); });
    if (exit->target == nullptr) {
      if (onlySome || anyDiverges(exit->operands)) changed_ = divergentResults_.insert(function_).second || changed_;
    } else if (onlySome) {
      mark(exit->target);
      if (exit->is(Op::Continue)) changed_ = skipsByContinue_.insert(exit->target).second || changed_;
    }
  }

  void visitCall(const Inst* call) {
    for (size_t i = 0; i < call->operands.size(); ++i) {
      Inst* argument = call->operands[i];
      if (argument->type->is(TypeKind::Pointer)) mark(rootOf(argument));
      if (diverges(argument)) mark(call->callee->parameters[i]);
    }
  }

  const EntryPoint& entry_;
  FixedVariables fixed_;
  const Function* function_ = nullptr;
  SideTable<bool> diverges_;
  SideTable<Span> spans_;
  std::set<const Function*> divergentResults_;
  std::set<const Inst*> skipsByContinue_;
  std::vector<const Inst*> enclosing_;
  bool changed_ = false;
};

}  // namespace

Uniformity::Uniformity(const Module& module) {
  const Divergence divergence(module);
  const auto record = [&](const Inst* inst) { isUniform_[inst] = !divergence.diverges(inst); };
  forEachInst(module, record);
  for (const Function* function : module.functions) std::ranges::for_each(function->parameters, record);
}

}  // namespace shadeport::passes
