// DXC refuses a loop that it cannot unroll as asked, and one that it can prove endless. SPIR-V allows both.
#include <algorithm>

#include "backend/hlsl/hlsl_passes.h"
#include "ir/constant.h"
#include "ir/walk.h"
#include "passes/effects.h"
#include "passes/exits.h"

namespace shadeport::backend {
namespace {

using namespace ir;

/// DXC's time grows faster than the code that it unrolls.
constexpr uint64_t kMostUnrolledSteps = 8192;
constexpr uint32_t kMostTrips = 1024;
constexpr uint32_t kDeepestExpression = 8;

/// Computes values as DXC will, with every specialisation constant at its default.
struct Evaluator {
  Module& module;
  const Inst* counter = nullptr;
  Inst* count = nullptr;

  /// Null if the value is not known.
  Inst* operator()(Inst* value, uint32_t depth = 0) const {
    if (value->is(Op::Constant)) return value;
    if (value->isSpecialized()) return value->defaultValue;
    if (value->is(Op::Load)) return value->operands[0] == counter ? count : nullptr;
    if (info(value->op).effects != kPure || value->operands.empty() || depth > kDeepestExpression) return nullptr;
    Operands operands;
    for (Inst* operand : value->operands) {
      if (operands.emplace_back((*this)(operand, depth + 1)) == nullptr) return nullptr;
    }
    return fold(module, value->op, value->type, operands, value->literals);
  }
};

Inst* firstIn(const Body& body, Op op) {
  const auto found = std::ranges::find(body, op, &Inst::op);
  return found == body.end() ? nullptr : *found;
}

/// The most times that a `for` loop over `counter` runs, if that is known.
std::optional<uint32_t> tripsOf(Module& module, const Inst* loop, const Inst* counter) {
  const Inst* test = firstIn(loop->bodies[0], Op::If);
  const Inst* step = firstIn(loop->bodies[1], Op::Store);
  const auto changesCounter = [&](const Inst* inst) {
    return inst != step && hasEffect(inst->op, kWrites) && std::ranges::count(inst->operands, counter) > 0;
  };
  if (counter == nullptr || counter->operands.empty() || test == nullptr || !test->has(kLoopHeader) ||
      step == nullptr || step->operands[0] != counter || anyInst(loop->bodies[0], changesCounter) ||
      anyInst(loop->bodies[1], changesCounter)) {
    return std::nullopt;
  }
  Evaluator evaluate{module, counter};
  evaluate.count = evaluate(counter->operands[0]);
  for (uint32_t trips = 0; trips < kMostTrips && evaluate.count != nullptr; ++trips) {
    const Inst* goesOn = evaluate(test->operands[0]);
    if (goesOn == nullptr) break;
    if (goesOn->bits == 0) return trips;
    evaluate.count = evaluate(step->operands[1]);
  }
  return std::nullopt;
}

class UnrollLimiter {
 public:
  explicit UnrollLimiter(Module& module) : module_(module) {}

  void run() {
    for (const Function* function : passes::reachedFunctions(module_)) steps_[function] = limit(function->body);
  }

 private:
  /// Gives the body's size when all is inlined and unrolled.
  uint64_t limit(const Body& body) {
    uint64_t total = 0;
    const Inst* counter = nullptr;
    for (Inst* inst : body) {
      if (inst->is(Op::Var) && inst->has(kLoopHeader)) counter = inst;
      uint64_t steps = inst->is(Op::Call) ? steps_.at(inst->callee) : 1;
      for (const Body& nested : inst->bodies) steps += limit(nested);
      if (inst->is(Op::Loop) && inst->has(kUnroll)) {
        const std::optional<uint32_t> trips = tripsOf(module_, inst, counter);
        if (trips && (*trips <= 1 || steps * *trips <= kMostUnrolledSteps)) {
          steps *= *trips;
        } else {
          inst->flags &= ~kUnroll;
        }
      }
      total = std::min(total + steps, kMostUnrolledSteps);
    }
    return total;
  }

  Module& module_;
  std::map<const Function*, uint64_t> steps_;
};

/// True if only a change by `step` can end the loop once it runs.
bool endsOnlyBy(const Inst* loop, const Inst* test, const Inst* step) {
  const auto anyInLoop = [&](const auto& holds) {
    return anyInst(loop->bodies[0], holds) || anyInst(loop->bodies[1], holds);
  };
  const auto isFixed = [&](const Inst* inst) {
    if (!inst->is(Op::Load)) return info(inst->op).effects == kPure;
    Inst* variable = rootOf(inst->operands[0]);
    const auto writesIt = [&](const Inst* other) {
      return other != step && hasEffect(other->op, kWrites) &&
             std::ranges::any_of(other->operands, [&](const Inst* operand) { return rootOf(operand) == variable; });
    };
    return passes::isImmutable(variable) || (variable->is(Op::Var) && !anyInLoop(writesIt));
  };
  const auto breaks = [&](const Inst* inst) {
    return inst->is(Op::Break) && inst->target == loop && inst != test->bodies[1].back();
  };
  const Body& body = loop->bodies[0];
  return std::all_of(body.begin(), std::ranges::find(body, test), isFixed) && !anyInLoop(breaks) &&
         passes::exitsLeaving(loop).empty();
}

void guardZeroStep(Module& module, Inst* loop) {
  Inst* test = firstIn(loop->bodies[0], Op::If);
  const Inst* step = firstIn(loop->bodies[1], Op::Store);
  if (test == nullptr || !test->has(kLoopHeader) || step == nullptr || !step->has(kCompound)) return;
  const Inst* sum = step->operands[1];
  Inst* amount = sum->operands[1];
  const bool staysByDefault = (sum->is(Op::Add) || sum->is(Op::Sub)) && amount->type->isScalar() &&
                              amount->isSpecialized() && isZeroConstant(amount->defaultValue);
  if (!staysByDefault || !endsOnlyBy(loop, test, step)) return;
  Body guard;
  Builder b(module, guard, test->location);
  test->operands[0] = b.bitAnd(test->operands[0], b.op(Op::Ne, {amount, amount->defaultValue}));
  for (Inst* inst : guard) inst->flags |= kInline;
  Body& body = loop->bodies[0];
  body.insert(std::ranges::find(body, test), guard.begin(), guard.end());
}

}  // namespace

void legalizeLoops(Module& module) {
  UnrollLimiter(module).run();
  forEachInst(module, [&](Inst* inst) {
    if (inst->is(Op::Loop)) guardZeroStep(module, inst);
  });
}

}  // namespace shadeport::backend
