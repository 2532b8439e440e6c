#include "spirv/reader/flow_graph.h"

#include <algorithm>
#include <map>
#include <set>

namespace shadeport::spirv {

using enum spv::Op;

FlowGraph::FlowGraph(const Binary& binary, std::span<const Instruction> function) : binary_(binary) {
  const auto isCode = [](const Instruction& inst) { return inst.op != OpLine && inst.op != OpNoLine; };
  auto label = std::ranges::find(function, OpLabel, &Instruction::op);
  while (label != function.end()) {
    const auto next = std::ranges::find(label + 1, function.end(), OpLabel, &Instruction::op);
    BasicBlock& block = blocks_[label->result];
    if (entry_ == nullptr) entry_ = &block;
    block.label = label->result;
    auto last = next - 1;
    while (!isCode(*last)) --last;
    block.terminator = &*last;
    const auto merge = std::find_if(
        label, last, [](const Instruction& inst) { return inst.op == OpLoopMerge || inst.op == OpSelectionMerge; });
    if (merge != last) block.merge = &*merge;
    block.code = {label + 1, merge};
    if (last->op == OpBranch) block.successors = {last->operands[0]};
    if (last->op == OpBranchConditional) block.successors = {last->operands[1], last->operands[2]};
    if (last->op == OpSwitch) {
      for (const SwitchCase& target : targetsOf(*last)) block.successors.push_back(target.target);
    }
    label = next;
  }
  findDominatorsAndJoins();
}

std::vector<SwitchCase> FlowGraph::targetsOf(const Instruction& switchInst) const {
  const WordSpan in = switchInst.operands;
  const uint32_t bits = binary_.definition(binary_.definition(in[0]).type).operands[0];
  const size_t labelWords = bits > 32 ? 2 : 1;
  std::vector<SwitchCase> cases;
  std::map<Id, size_t> positions;
  const auto caseFor = [&](Id target) -> SwitchCase& {
    if (positions.try_emplace(target, cases.size()).second) cases.push_back({.target = target});
    return cases[positions[target]];
  };
  for (size_t i = 2; i < in.size(); i += labelWords + 1) {
    const uint64_t label = bits > 32 ? in[i] | uint64_t{in[i + 1]} << 32 : in[i] & (UINT32_MAX >> (32 - bits));
    caseFor(in[i + labelWords]).labels.push_back(label);
  }
  caseFor(in[1]).isDefault = true;
  return cases;
}

std::vector<BasicBlock*> FlowGraph::reversePostOrder() {
  std::vector<BasicBlock*> order;
  std::vector<std::pair<BasicBlock*, size_t>> stack = {{entry_, 0}};
  entry_->reachable = true;
  while (!stack.empty()) {
    BasicBlock* block = stack.back().first;
    const size_t visited = stack.back().second++;
    if (visited == block->successors.size()) {
      order.push_back(block);
      stack.pop_back();
      continue;
    }
    BasicBlock& successor = blocks_.at(block->successors[visited]);
    if (!successor.reachable) stack.emplace_back(&successor, 0);
    successor.reachable = true;
  }
  std::ranges::reverse(order);
  return order;
}

void FlowGraph::findDominatorsAndJoins() {
  const std::vector<BasicBlock*> order = reversePostOrder();
  std::set<Id> declared;
  for (uint32_t i = 0; i < order.size(); ++i) {
    BasicBlock* block = order[i];
    block->order = i;
    if (block->merge != nullptr) declared.insert(block->merge->operands[0]);
    if (block->isLoopHeader() && block->merge->operands[1] != block->label) declared.insert(block->merge->operands[1]);
    if (block->terminator->op == OpSwitch) declared.insert(block->successors.begin(), block->successors.end());
  }
  // Structured control flow is reducible, so one sweep in this order finds every dominator.
  for (BasicBlock* block : order) {
    for (BasicBlock* other : block->predecessors) {
      if (block->dominator == nullptr) block->dominator = other;
      while (other != block->dominator) {
        BasicBlock*& later = other->order > block->dominator->order ? other : block->dominator;
        later = later->dominator;
      }
    }
    if (block->predecessors.size() > 1 && !declared.contains(block->label)) {
      block->dominator->joins.insert(block->dominator->joins.begin(), block);
    }
    for (const Id label : block->successors) {
      BasicBlock& successor = blocks_.at(label);
      const bool isRepeat = !successor.predecessors.empty() && successor.predecessors.back() == block;
      if (successor.order > block->order && !isRepeat) successor.predecessors.push_back(block);
    }
  }
}

std::vector<SwitchCase> FlowGraph::cases(const BasicBlock& header) const {
  const std::vector<SwitchCase> targets = targetsOf(*header.terminator);
  const auto isBody = [&](const BasicBlock& target) {
    return target.label != header.merge->operands[0] && target.dominator == &header;
  };
  std::map<Id, const SwitchCase*> fallsInto;
  std::set<Id> fallenInto;
  for (const SwitchCase& target : targets) {
    if (!isBody(block(target.target))) continue;
    for (const BasicBlock* from : block(target.target).predecessors) {
      if (from == &header) continue;
      while (from->dominator != &header) from = from->dominator;
      fallsInto[from->label] = &target;
      fallenInto.insert(target.target);
    }
  }
  std::vector<SwitchCase> ordered;
  for (const SwitchCase& head : targets) {
    if (fallenInto.contains(head.target)) continue;
    for (const SwitchCase* link = &head; link != nullptr; link = fallsInto[link->target]) {
      ordered.push_back(*link);
      ordered.back().fallsIntoNext = fallsInto[link->target] != nullptr;
    }
  }
  return ordered;
}

}  // namespace shadeport::spirv
