#include "passes/tess/dependences.h"

#include <algorithm>
#include <utility>

#include "passes/tess/interface.h"
#include "support/diagnostics.h"

namespace shadeport::tess {
namespace {

using namespace ir;
using Kind = Dependence::Kind;

bool mayWrite(const Function& function, size_t parameter) {
  return anyInst(function.body, [&](const Inst* inst) {
    for (size_t i = 0; i < inst->operands.size(); ++i) {
      if (rootOf(inst->operands[i]) != function.parameters[parameter]) continue;
      if (inst->is(Op::Store) || inst->is(Op::Call)) return true;
    }
    return false;
  });
}

bool areConstants(const Inst* a, const Inst* b) { return a->is(Op::Constant) && b->is(Op::Constant); }

bool mayOverlap(const Touch& a, const Touch& b) {
  for (size_t i = 0; i < std::min(a.path.size(), b.path.size()); ++i) {
    if (areConstants(a.path[i], b.path[i]) && a.path[i]->bits != b.path[i]->bits) return false;
  }
  return a.root == b.root;
}

bool covers(const Touch& write, const Touch& read) {
  const auto isSame = [](const Inst* a, const Inst* b) { return a == b || (areConstants(a, b) && a->bits == b->bits); };
  return !write.by->is(Op::Call) && write.path.size() <= read.path.size() &&
         std::equal(write.path.begin(), write.path.end(), read.path.begin(), isSame);
}

bool differsByLane(const Inst* inst) {
  if (inst->is(Op::Call)) return anyInst(inst->callee->body, differsByLane);
  return inst->is(Op::Builtin) && inst->literalAs<Builtin>(0) < Builtin::InvocationId;
}

}  // namespace

DependenceGraph::DependenceGraph(Module& module, uint32_t invocations)
    : id_(module.entry().function->parameters[0]), invocations_(invocations) {
  const Function& entry = *module.entry().function;
  for (Inst* phase : entry.body) {
    if (!phase->is(Op::Block)) continue;
    number({phase}, {.phase = static_cast<uint32_t>(phases_.size())});
    phases_.push_back(phase);
  }
  const SideTable<IdMask> reach = findReach(module, entry, invocations);
  std::vector<const Inst*> memoryUsers;
  for (const Inst* inst : instructions_) {
    Node& node = nodes_[inst];
    node.reach = reach.get(inst);
    // Nothing leaves a phase early but the last.
    if (node.parent == phases_[node.phase]) node.bodyEnd = UINT32_MAX;
    if (inst->target != nullptr) exits_[inst->target].push_back(inst);
    if ((node.memory = memoryUseOf(inst))) memoryUsers.push_back(inst);
    addTouches(inst);
  }
  for (const Inst* inst : instructions_) {
    addControlNeeds(inst);
    for (const Touch& touch : nodes_[inst].touches) {
      if (touch.reads) addStoredNeeds(touch);
    }
  }
  addMemoryNeeds(memoryUsers, anyInst(entry.body, [](const Inst* inst) { return inst->is(Op::Fence); }));
  findUniform();
}

void DependenceGraph::number(const Body& body, Node around) {
  for (const Inst* inst : body) {
    around.position = static_cast<uint32_t>(instructions_.size());
    instructions_.push_back(inst);
    Node inside = nodes_[inst] = around;
    inside.parent = inst;
    if (inst->is(Op::Loop)) inside.innerLoop = inst;
    if (inside.outerLoop == nullptr) inside.outerLoop = inside.innerLoop;
    for (const Body& nested : inst->bodies) number(nested, inside);
  }
  for (const Inst* inst : body) nodes_[inst].bodyEnd = static_cast<uint32_t>(instructions_.size());
}

void DependenceGraph::addTouches(const Inst* inst) {
  const auto add = [&](const Inst* pointer, bool reads, bool writes) {
    Touch touch{inst, rootOf(pointer), pathOf(pointer), reads, writes};
    if (!touch.root->is(Op::Var) && touch.root->type->space != Space::Output) return;
    for (Inst*& index : touch.path) index = withoutCasts(index);
    if (writes) writes_[touch.root].push_back(touch);
    nodes_[inst].touches.push_back(std::move(touch));
  };
  if (inst->is(Op::Var) && !inst->operands.empty()) add(inst, false, true);
  if (inst->is(Op::Load) || inst->is(Op::Store)) add(inst->operands[0], inst->is(Op::Load), inst->is(Op::Store));
  for (size_t i = 0; inst->is(Op::Call) && i < inst->operands.size(); ++i) {
    if (inst->operands[i]->type->is(TypeKind::Pointer)) add(inst->operands[i], true, mayWrite(*inst->callee, i));
  }
}

void DependenceGraph::addNeed(const Inst* inst, Dependence need) {
  constexpr size_t kMostDependences = size_t{1} << 22;
  if (++needCount_ > kMostDependences) {
    throw CompileError(inst->location,
                       "the control stage is too large: its statements have over 4 million dependences");
  }
  nodes_[inst].needs.push_back(need);
}

bool DependenceGraph::mayPrecede(const Inst* a, const Inst* b) const {
  const Node& first = nodes_[a];
  const Node& second = nodes_[b];
  return first.position < second.position || (first.outerLoop != nullptr && first.outerLoop == second.outerLoop);
}

void DependenceGraph::addControlNeeds(const Inst* inst) {
  Node& node = nodes_[inst];
  for (const Inst* operand : inst->operands) {
    // A variable is declared for whoever uses it, and its initialiser is a write like any other.
    if (nodes_[operand].parent != nullptr && !operand->is(Op::Var)) addNeed(inst, {operand});
  }
  if (node.parent != nullptr) addNeed(inst, {node.parent});
  for (const Inst* around = node.parent; around != nullptr; around = nodes_[around].parent) {
    for (const Inst* exit : exits_[around]) {
      if (mayPrecede(exit, inst)) addNeed(inst, {exit});
    }
  }
}

bool DependenceGraph::isOwn(const Touch& touch) const { return !touch.path.empty() && touch.path[0] == id_; }

const Inst* DependenceGraph::lastSureWrite(const Touch& read) const {
  const Node& reader = nodes_[read.by];
  const Inst* last = nullptr;
  for (const Touch& write : writes_[read.root]) {
    const Node& writer = nodes_[write.by];
    const bool dominates = writer.position < reader.position && reader.position < writer.bodyEnd;
    // Past a barrier, another invocation may have written the output since.
    const bool isUndisturbed = read.root->is(Op::Var) || writer.phase == reader.phase;
    if (dominates && isUndisturbed && covers(write, read)) last = write.by;
  }
  return last;
}

void DependenceGraph::addStoredNeeds(const Touch& read) {
  Node& reader = nodes_[read.by];
  const Inst* sure = lastSureWrite(read);
  for (const Touch& write : writes_[read.root]) {
    const Node& writer = nodes_[write.by];
    if (!mayPrecede(write.by, read.by) || !mayOverlap(write, read)) continue;
    if (sure != nullptr) {
      const bool isFromLastTrip = writer.position >= reader.position && nodes_[sure].innerLoop == reader.innerLoop;
      if (writer.position < nodes_[sure].position || isFromLastTrip) continue;
    }
    IdMask invocations = 0;
    if (!read.root->is(Op::Var) && writer.phase < reader.phase && !(isOwn(write) && isOwn(read))) {
      const bool isOneElement = isOwn(write) && !read.path.empty() && read.path[0]->is(Op::Constant);
      invocations = !isOneElement ? everyone() : read.path[0]->bits < invocations_ ? 1U << read.path[0]->bits : 0;
      if (invocations == 0) continue;
    }
    addNeed(read.by, {write.by, Kind::Stored, invocations});
  }
}

// A fence orders writes to different buffers too.
void DependenceGraph::addMemoryNeeds(const std::vector<const Inst*>& users, bool hasFences) {
  for (const Inst* later : users) {
    Node& node = nodes_[later];
    const MemoryUse use = node.memory.value_or(MemoryUse{});
    for (const Inst* earlier : users) {
      const MemoryUse other = nodes_[earlier].memory.value_or(MemoryUse{});
      const bool isOrdered = use.conflictsWith(other) || (hasFences && use.writes && other.writes);
      if (!isOrdered || !mayPrecede(earlier, later)) continue;
      const bool isOfOthers = nodes_[earlier].phase < node.phase && !useOneOwnPlace(earlier, later, id_);
      addNeed(later, {earlier, Kind::Memory, isOfOthers ? everyone() : 0});
    }
  }
}

void DependenceGraph::findUniform() {
  SideTable<std::vector<const Inst*>> users;
  std::vector<const Inst*> varying;
  for (const Inst* inst : instructions_) {
    Node& node = nodes_[inst];
    node.isUniform = true;
    for (const Dependence& need : node.needs) {
      if (need.invocations == 0) users[need.on].push_back(inst);
    }
    if (std::ranges::count(inst->operands, id_) > 0 || isEffect(inst) || differsByLane(inst)) varying.push_back(inst);
  }
  while (!varying.empty()) {
    const Inst* inst = varying.back();
    varying.pop_back();
    if (std::exchange(nodes_[inst].isUniform, false))
      varying.insert(varying.end(), users[inst].begin(), users[inst].end());
  }
}

bool DependenceGraph::readsFinalValue(const Inst* load) const {
  const Touch& read = nodes_[load].touches[0];
  return std::ranges::none_of(
      writes_[read.root], [&](const Touch& write) { return mayPrecede(load, write.by) && mayOverlap(write, read); });
}

bool DependenceGraph::interfere(const Inst* a, const Inst* b) const {
  const Node& first = nodes_[a];
  const Node& second = nodes_[b];
  if ((a == b && isEffect(a)) || (first.memory && second.memory && first.memory->conflictsWith(*second.memory))) {
    return true;
  }
  for (const Touch& one : first.touches) {
    for (const Touch& other : second.touches) {
      if ((one.writes || other.writes) && isShared(one.root) && mayOverlap(one, other)) return true;
    }
  }
  return false;
}

}  // namespace shadeport::tess
