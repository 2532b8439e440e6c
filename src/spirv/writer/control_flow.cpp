#include <algorithm>

#include "spirv/writer/emitter.h"
#include "spirv/writer/exits.h"
#include "support/diagnostics.h"

namespace shadeport::spirv::writer {
namespace {

using namespace ir;

uint32_t selectionControl(const Inst* inst) {
  if (inst->has(kFlatten)) return word(spv::SelectionControlMask::Flatten);
  return inst->has(kDontFlatten) ? word(spv::SelectionControlMask::DontFlatten)
                                 : word(spv::SelectionControlMask::MaskNone);
}

}  // namespace

void Emitter::beginBlock(Id label) {
  append(code_, spv::Op::OpLabel, {label});
  inBlock_ = true;
  line_ = {};
}

void Emitter::beginMerge(Id label) {
  beginBlock(label);
  // Every way through a continuing body must lead to the back edge, even one that is never taken.
  if (!reached_.contains(label) && continuingDepth_ == 0) endBlock(spv::Op::OpUnreachable);
}

void Emitter::endBlock(spv::Op terminator, const Words& operands) {
  append(code_, terminator, operands);
  inBlock_ = false;
}

void Emitter::branch(Id target) {
  reached_.insert(target);
  endBlock(spv::Op::OpBranch, {target});
}

void Emitter::emitArm(Id label, const Body& body, Id next) {
  beginBlock(label);
  emitBody(body);
  if (inBlock_) branch(next);
}

void Emitter::emitIf(const Inst* inst) {
  const Id ifTrue = binary_.newId();
  const Id ifFalse = binary_.newId();
  const Id merge = inst->bodies[1].empty() ? ifFalse : binary_.newId();
  reached_.insert(ifFalse);
  statement(spv::Op::OpSelectionMerge, {merge, selectionControl(inst)});
  endBlock(spv::Op::OpBranchConditional, {operand(0), ifTrue, ifFalse});
  emitArm(ifTrue, inst->bodies[0], merge);
  if (ifFalse != merge) emitArm(ifFalse, inst->bodies[1], merge);
  beginMerge(merge);
}

// A Block is a switch with only a default.
void Emitter::emitSwitch(const Inst* inst) {
  const size_t cases = inst->bodies.size() - 1;
  const Id merge = exits_[inst].merge = binary_.newId();
  Words arms(inst->bodies.size());
  std::ranges::generate(arms, [&] { return binary_.newId(); });

  Words targets = {inst->is(Op::Block) ? declarations_.u32(0) : operand(0), arms.back()};
  for (size_t i = 0; i < cases; ++i) {
    for (const uint64_t label : inst->labels[i])
      targets = std::move(targets) + numberWords(operandType(0), label) + Words{arms[i]};
  }
  statement(spv::Op::OpSelectionMerge, {merge, selectionControl(inst)});
  endBlock(spv::Op::OpSwitch, targets);
  for (size_t i = 0; i <= cases; ++i) {
    if (i == cases || !inst->labels[i].empty()) emitArm(arms[i], inst->bodies[i], merge);
  }
  beginMerge(merge);
}

Words Emitter::loopControl(const Inst* loop) const {
  if (loop->has(kDontUnroll)) return {word(spv::LoopControlMask::DontUnroll)};
  const uint32_t unroll =
      loop->has(kUnroll) ? word(spv::LoopControlMask::Unroll) : word(spv::LoopControlMask::MaskNone);
  if (loop->literals.empty() || binary_.version() < kSpirv14) return {unroll};
  return {unroll | word(spv::LoopControlMask::PartialCount), loop->literals[0]};
}

void Emitter::emitLoop(const Inst* inst) {
  const Id header = binary_.newId();
  const Id body = binary_.newId();
  const Exits exits = exits_[inst] = {.merge = binary_.newId(), .continuing = binary_.newId()};
  branch(header);
  beginBlock(header);
  statement(spv::Op::OpLoopMerge, Words{exits.merge, exits.continuing} + loopControl(inst));
  branch(body);
  emitArm(body, inst->bodies[0], exits.continuing);
  ++continuingDepth_;
  emitContinuing(inst, header);
  --continuingDepth_;
  beginMerge(exits.merge);
}

void Emitter::emitContinuing(const Inst* loop, Id header) {
  const Exits exits = exits_[loop];
  beginBlock(exits.continuing);
  if (!reached_.contains(exits.continuing)) {
    branch(header);
    return;
  }
  const Inst* test = closingTest(loop);
  for (Inst* inst : loop->bodies[1]) {
    if (inst != test) emitInst(inst);
  }
  if (test == nullptr) {
    branch(header);
    return;
  }
  reached_.insert(exits.merge);
  const Words targets = test->bodies[0].empty() ? Words{header, exits.merge} : Words{exits.merge, header};
  endBlock(spv::Op::OpBranchConditional, Words{idOf(test->operands[0])} + targets);
}

void Emitter::emitControl(const Inst* inst) {
  if (hasEffect(inst->op, kExit)) markLine();
  switch (inst->op) {
    case Op::If: return emitIf(inst);
    case Op::Block:
    case Op::Switch: return emitSwitch(inst);
    case Op::Loop: return emitLoop(inst);
    case Op::Break: return branch(exits_.at(inst->target).merge);
    case Op::Continue: return branch(exits_.at(inst->target).continuing);
    case Op::Return: return endBlock(inst->operands.empty() ? spv::Op::OpReturn : spv::Op::OpReturnValue, operands());
    case Op::Unreachable: return endBlock(spv::Op::OpUnreachable);
    default: throw InternalError("SPIR-V cannot hold " + std::string(info(inst->op).name));
  }
}

}  // namespace shadeport::spirv::writer
