#include "spirv/writer/exits.h"

#include <utility>

#include "ir/walk.h"
#include "passes/exits.h"

namespace shadeport::spirv::writer {
namespace {

using namespace ir;

void legalise(Module& module, Body& body);

bool mayCross(const Inst* exit, const Inst* construct) {
  if (!construct->is(Op::Loop)) return construct->is(Op::If) || exit->is(Op::Return) || exit->target->is(Op::Loop);
  return exit->is(Op::Return) && !anyInst(construct->bodies[1], [&](const Inst* inst) { return inst == exit; });
}

/// A block that nothing breaks out of is just its body.
bool dissolves(const Inst* block) {
  const auto leavesIt = [&](const Inst* inst) { return inst->target == block; };
  return fallsThrough(block->bodies[0]) && !anyInst(block->bodies[0], leavesIt);
}

/// Leaves the continuing body with no way out but a closing test.
void closeContinuing(Module& module, Inst* loop) {
  Body& continuing = loop->bodies[1];
  forEachBody(continuing,
              [](Body& body) { std::erase_if(body, [](const Inst* inst) { return inst->is(Op::Unreachable); }); });
  size_t breaks = 0;
  forEachInst(continuing, [&](const Inst* inst) { breaks += inst->target == loop ? 1 : 0; });
  if (breaks == (closingTest(loop) != nullptr ? 1 : 0)) return;

  Inst* block = module.create(Op::Block, module.types.voidType(), {}, loop->location);
  block->bodies = {std::exchange(continuing, {})};
  Builder b(module, continuing, loop->location);
  passes::appendWithRoutedExits(b, block, [](const Inst*) { return true; });
  if (b.ended()) {
    continuing.pop_back();
    b.breakIf(b.boolean(true), loop);
  }
  legalise(module, continuing);  // A switch may lie between a break and the new block.
}

void place(Module& module, Body& body, Inst* inst) {
  if (inst->is(Op::Block) && dissolves(inst)) {
    for (Inst* nested : inst->bodies[0]) place(module, body, nested);
    return;
  }
  Builder b(module, body, inst->location);
  if (b.ended()) return;
  for (Body& nested : inst->bodies) legalise(module, nested);
  passes::appendWithRoutedExits(b, inst, [&](const Inst* exit) { return !mayCross(exit, inst); });
  if (inst->is(Op::Loop)) closeContinuing(module, inst);
}

void legalise(Module& module, Body& body) {
  for (Inst* inst : std::exchange(body, {})) place(module, body, inst);
}

}  // namespace

const Inst* closingTest(const Inst* loop) {
  const Body& continuing = loop->bodies[1];
  if (continuing.empty() || !continuing.back()->is(Op::If)) return nullptr;
  const std::vector<Body>& arms = continuing.back()->bodies;
  if (arms[0].size() + arms[1].size() != 1) return nullptr;
  const Inst* only = arms[arms[0].empty() ? 1 : 0].front();
  return only->is(Op::Break) && only->target == loop ? continuing.back() : nullptr;
}

void legaliseExits(Module& module) {
  for (Function* function : module.functions) legalise(module, function->body);
}

}  // namespace shadeport::spirv::writer
