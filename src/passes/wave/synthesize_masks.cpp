// Lanes must agree on the mask of every `*_sync` call that they share, so a lane may leave the others only at a ballot
// that all of them attend. The one such place is an If: its ballot gives the masks of both arms, and if one arm always
// leaves, the other arm's mask is also that of the code after it. Any other early exit is first brought into that form:
//
//   if (a) { if (b) return; f(); }          bool returning = false;
//   wave_op();                        =>    if (a) { if (b) returning = true; else f(); }
//                                           stay = ballot(mask, !returning);
//                                           if (returning) return;
//                                           wave_op(stay);
//
// Every other construct ends with the lanes that entered it, so the mask from before it holds again at no cost.
#include <algorithm>
#include <utility>

#include "ir/negate.h"
#include "ir/walk.h"
#include "passes/effects.h"
#include "passes/exits.h"
#include "passes/polyfill_recipes.h"
#include "passes/wave/group_size.h"
#include "passes/wave/uniformity.h"
#include "passes/wave/waves.h"

namespace shadeport::passes {
namespace {

using namespace ir;

class MaskSynthesis {
 public:
  MaskSynthesis(Module& module, const FunctionEffects& effects)
      : module_(module), effects_(effects), uniformity_(module) {}

  void run() {
    std::vector<Function*> callersFirst = calleesFirst(module_.entry().function);
    std::ranges::reverse(callersFirst);
    for (Function* function : callersFirst) {
      if (!holdsWave(function->body)) continue;
      Body prologue;
      Builder b(module_, prologue, function->location);
      Inst* mask = function == module_.entry().function ? entryMask(b) : maskFromCallers(*function);
      process(function->body, mask, false);
      function->body.insert(function->body.begin(), prologue.begin(), prologue.end());
    }
  }

 private:
  struct MaskedCall {
    Inst* call;
    Inst* mask;
  };

  /// The target's compiler knows the size, and folds this to a constant where all waves are full.
  Inst* maskForAnySize(Builder& b) const {
    Inst* threads = threadCountOf(b, module_.entry());
    Inst* inLastWave = named("in_last_wave", b.op(Op::Rem, {threads, b.u32(kCudaLanes)}));
    Inst* areAllFull = b.op(Op::Eq, {inLastWave, b.u32(0)});
    Inst* inFullWave = b.op(Op::Lt, {b.builtin(Builtin::LocalInvocationIndex), b.sub(threads, inLastWave)});
    Inst* partial = b.sub(b.shl(b.u32(1), inLastWave), b.u32(1));
    return named("mask", b.select(b.bitOr(areAllFull, inFullWave), b.u32(kFullMask), partial));
  }

  Inst* entryMask(Builder& b) const {
    if (hasOpenSize(module_.entry())) return maskForAnySize(b);
    const uint32_t threads = module_.entry().threadCount();
    const uint32_t inLastWave = threads % kCudaLanes;
    if (inLastWave == 0) return b.u32(kFullMask);
    Inst* partial = b.u32((1U << inLastWave) - 1);
    if (threads < kCudaLanes) return partial;
    Inst* inFullWave = b.op(Op::Lt, {b.builtin(Builtin::LocalInvocationIndex), b.u32(threads - inLastWave)});
    return named("mask", b.select(inFullWave, b.u32(kFullMask), partial));
  }

  /// A parameter, unless every caller has the same constant mask.
  Inst* maskFromCallers(Function& function) {
    const std::vector<MaskedCall>& calls = calls_[&function];
    Inst* first = calls[0].mask;
    if (first->is(Op::Constant) && std::ranges::count(calls, first, &MaskedCall::mask) == std::ssize(calls))
      return first;
    for (const MaskedCall& site : calls) site.call->operands.push_back(site.mask);
    return module_.addParameter(&function, "mask", module_.types.u32());
  }

  bool holdsWave(const Body& body) const {
    return std::ranges::any_of(body, [&](const Inst* inst) { return effects_.holdsWaveOperation(inst); });
  }

  /// True if some lanes may leave by an exit from the construct while others reach its end or another exit.
  bool losesLanes(const Inst* construct) const {
    if (construct->bodies.empty() || exitsLeaving(construct).empty()) return false;
    const bool branchesApart = !construct->operands.empty() && !uniformity_.isUniform(construct->operands[0]);
    return branchesApart || std::ranges::any_of(construct->bodies, [&](const Body& body) { return losesLanes(body); });
  }

  bool losesLanes(const Body& body) const {
    return std::ranges::any_of(body, [&](const Inst* inst) { return losesLanes(inst); });
  }

  /// For an If that loses lanes only by one arm that always leaves, the other arm.
  std::optional<size_t> stayingArm(const Inst* inst) const {
    for (size_t arm = 0; inst->is(Op::If) && arm < 2; ++arm) {
      if (!fallsThrough(inst->bodies[1 - arm]) && !losesLanes(inst->bodies[arm])) return arm;
    }
    return std::nullopt;
  }

  /// Gives the mask at the end of the body, which is right only if `isNeededAtEnd`.
  Inst* process(Body& body, Inst* mask, bool isNeededAtEnd) {
    const Body old = std::exchange(body, {});
    const auto lastUser =
        std::find_if(old.rbegin(), old.rend(), [&](const Inst* inst) { return effects_.holdsWaveOperation(inst); });
    const size_t users = static_cast<size_t>(old.rend() - lastUser);
    for (size_t i = 0; i < old.size(); ++i) {
      Builder b(module_, body, old[i]->location);
      const bool isNeededAfter = isNeededAtEnd || i + 1 < users;
      if (!isNeededAfter || !losesLanes(old[i]) || stayingArm(old[i])) {
        mask = append(b, old[i], mask, isNeededAfter);
        continue;
      }
      Body routed;
      Builder into = b.in(routed);
      appendWithRoutedExits(into, old[i], [](const Inst*) { return true; });
      for (Inst* inst : routed) mask = append(b, inst, mask, true);
    }
    return mask;
  }

  /// Gives the mask after the instruction.
  Inst* append(Builder& b, Inst* inst, Inst* mask, bool isNeededAfter) {
    if (inst->is(Op::If)) return appendIf(b, inst, mask, isNeededAfter);
    if (inst->is(Op::Loop) && effects_.holdsWaveOperation(inst)) {
      carryThrough(b, inst, mask);
    } else if (inst->is(Op::Block)) {
      process(inst->bodies[0], mask, false);
    } else if (inst->is(Op::Call) && effects_.holdsWaveOperation(inst)) {
      calls_[inst->callee].push_back({inst, mask});
    } else if (hasEffect(inst->op, kWave)) {
      inst->operands.push_back(mask);
      inst->flags |= kMasked;
    }
    b.append(inst);
    return mask;
  }

  Inst* appendIf(Builder& b, Inst* inst, Inst* mask, bool isNeededAfter) {
    Inst* condition = inst->operands[0];
    constexpr size_t kBothArms = 2;
    const size_t staying = isNeededAfter && losesLanes(inst) ? stayingArm(inst).value_or(kBothArms) : kBothArms;
    const bool thenNeedsMask = holdsWave(inst->bodies[0]) || staying == 0U;
    const bool elseNeedsMask = holdsWave(inst->bodies[1]) || staying == 1U;
    std::array masks = {mask, mask};
    if (!uniformity_.isUniform(condition)) {
      if (thenNeedsMask) masks[0] = ballot(b, condition, mask);
      if (elseNeedsMask) {
        masks[1] =
            thenNeedsMask ? named("mask", b.op(Op::Xor, {mask, masks[0]})) : ballot(b, negate(b, condition), mask);
      }
    }
    for (size_t arm = 0; arm < 2; ++arm) process(inst->bodies[arm], masks[arm], false);
    b.append(inst);
    return staying == kBothArms ? mask : masks[staying];
  }

  static Inst* ballot(Builder& b, Inst* condition, Inst* mask) {
    Inst* lanes = b.op(Op::WaveBallot32, {condition, mask});
    lanes->flags |= kMasked;
    return named("mask", lanes);
  }

  void carryThrough(Builder& b, Inst* loop, Inst* mask) {
    if (!losesLanes(loop->bodies[0]) && !losesLanes(loop->bodies[1])) {
      for (Body& body : loop->bodies) process(body, mask, false);
      return;
    }
    Inst* looping = b.var(mask->type, "looping", mask);
    for (Body& body : loop->bodies) {
      Body head;
      Inst* before = b.in(head).load(looping);
      Inst* after = process(body, before, true);
      if (after != before && fallsThrough(body)) b.in(body).store(looping, after);
      body.insert(body.begin(), before);
    }
  }

  Module& module_;
  const FunctionEffects& effects_;
  Uniformity uniformity_;
  std::map<const Function*, std::vector<MaskedCall>> calls_;
};

}  // namespace

void synthesizeMasks(Module& module) {
  const FunctionEffects effects(module);
  if (!std::ranges::any_of(module.entry().function->body,
                           [&](const Inst* inst) { return effects.holdsWaveOperation(inst); })) {
    return;
  }
  // Lanes that continue meet the others again before the continuing body, as at the end of any Block.
  rewrite(module, [&](Builder&, Inst* inst) -> Inst* {
    if (inst->is(Op::Loop) && effects.holdsWaveOperation(inst)) replaceContinues(module, inst);
    return nullptr;
  });
  MaskSynthesis(module, effects).run();
}

}  // namespace shadeport::passes
