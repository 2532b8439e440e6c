#include <algorithm>

#include "ir/constant.h"
#include "ir/walk.h"
#include "passes/raise.h"

namespace shadeport::passes {
namespace {

using namespace ir;

bool loads(const Inst* value, const Inst* variable) { return value->is(Op::Load) && value->operands[0] == variable; }

/// The comparison in a first statement `if (variable <op> bound) break;`.
const Inst* exitTest(const Inst* loop) {
  const Body& body = loop->bodies[0];
  const auto first = std::ranges::find_if(body, [](const Inst* inst) { return !inst->bodies.empty(); });
  if (first == body.end() || !(*first)->is(Op::If) || (*first)->bodies[0].size() != 1) return nullptr;
  const Inst* exit = (*first)->bodies[0][0];
  const Inst* test = (*first)->operands[0];
  if (!exit->is(Op::Break) || exit->target != loop || test->op < Op::Lt || test->op > Op::Ge) return nullptr;
  const Inst* counter = test->operands[0];
  const bool isFresh = std::find(body.begin(), first, counter) != first;
  return isFresh && counter->is(Op::Load) && counter->operands[0]->is(Op::Var) ? test : nullptr;
}

/// The step of a counter that is changed once in each iteration, after a test that leaves room for the step.
const Inst* safeStep(const Inst* loop) {
  const Inst* test = exitTest(loop);
  if (test == nullptr || !test->operands[0]->type->is(TypeKind::Int) || test->operands[0]->type->bits != 32)
    return nullptr;
  const Inst* counter = test->operands[0]->operands[0];
  Operands writes;
  for (const Body& body : loop->bodies) {
    forEachInst(body, [&](Inst* inst) {
      if (!inst->is(Op::Load) && std::ranges::count(inst->operands, counter) > 0) writes.push_back(inst);
    });
  }
  const Body& tail = loop->bodies[loop->bodies[1].empty() ? 0 : 1];
  if (writes.size() != 1 || !writes[0]->is(Op::Store) || std::ranges::count(tail, writes[0]) == 0) return nullptr;
  const auto store = std::ranges::find(tail, writes[0]);
  const Inst* step = writes[0]->operands[1];
  const bool isAfterTest = &tail != loop->bodies.data() || std::find(tail.begin(), store, test) != store;
  if (!isAfterTest || (!step->is(Op::Add) && !step->is(Op::Sub)) || !loads(step->operands[0], counter) ||
      !step->operands[1]->is(Op::Constant) || std::ranges::count(tail, step->operands[0]) == 0) {
    return nullptr;
  }

  const int64_t amount = step->is(Op::Add) ? signedValue(step->operands[1]) : -signedValue(step->operands[1]);
  const bool rises = test->is(Op::Ge) || test->is(Op::Gt);
  const Inst* bound = test->operands[1];
  int64_t last = bound->is(Op::Constant) ? signedValue(bound) : rises ? INT32_MAX : INT32_MIN;
  if (test->is(Op::Ge) || test->is(Op::Le)) last += rises ? -1 : 1;
  return (amount > 0) == rises && last + amount >= INT32_MIN && last + amount <= INT32_MAX ? step : nullptr;
}

void wrap(Module& module, bool promotes) {
  SideTable<bool> isSafe;
  rewrite(module, [&](Builder& b, Inst* inst) -> Inst* {
    if (const Inst* step = inst->is(Op::Loop) ? safeStep(inst) : nullptr) isSafe[step] = true;
    const bool mayOverflow =
        inst->is(Op::Add) || inst->is(Op::Sub) || inst->is(Op::Mul) || inst->is(Op::Neg) || inst->is(Op::Shl);
    if (!mayOverflow || !inst->type->holdsSigned() || isSafe.get(inst)) return nullptr;
    if (promotes && inst->type->scalar()->bits < 32 && !inst->is(Op::Shl)) return nullptr;

    Op op = inst->op;
    Operands operands = inst->operands;
    if (op == Op::Neg) {
      op = Op::Sub;
      operands.insert(operands.begin(), b.module().zero(inst->type->scalar()));
    } else if (op == Op::Add && operands[1]->is(Op::Constant) && signedValue(operands[1]) < 0) {
      op = Op::Sub;
      operands[1] = b.op(Op::Neg, {operands[1]});
    }
    for (size_t i = 0; i < (op == Op::Shl ? 1 : 2); ++i) operands[i] = b.bitcast(TypeKind::Uint, operands[i]);
    return b.bitcast(inst->type, b.op(op, operands));
  });
}

}  // namespace

void wrapSignedArithmetic(Module& module) { wrap(module, false); }
void wrapPromotedArithmetic(Module& module) { wrap(module, true); }

}  // namespace shadeport::passes
