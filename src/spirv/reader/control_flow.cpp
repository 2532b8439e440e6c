// Turns a function's flow graph into nested bodies by following its merge instructions.
//
// Every place where paths meet becomes the end of a Block, and every branch to it a break out of that Block. So
//
//   header: merge M; branch c ? A : M      block { if c { A; break } else { break } }
//   A: branch M                       =>   M
//
// which simplifyControlFlow then reduces to `if c { A }`. No block is ever copied, as that would split a wave.
#include <fmt/format.h>

#include <algorithm>

#include "spirv/reader/function_reader.h"
#include "support/diagnostics.h"
#include "support/limits.h"

namespace shadeport::spirv {
namespace {

using enum spv::Op;
using ir::Builder;
using ir::Inst;

class ControlFlowReader {
 public:
  ControlFlowReader(const FlowGraph& graph, FunctionReader& code) : graph_(graph), code_(code) {}

  /// Reads from `block` until every path has left by an exit.
  void readFrom(Builder b, const BasicBlock* block) {
    if (++depth_ > limits::kNestingDepth) {
      throw CompileError(b.location,
                         fmt::format("control flow nests deeper than the limit of {}", limits::kNestingDepth));
    }
    while (block != nullptr) {
      if (!block->reachable) {
        b.op(ir::Op::Unreachable, {});
        break;
      }
      block = block->isLoopHeader() ? readLoop(b, *block) : readBlock(b, *block);
    }
    --depth_;
  }

 private:
  struct Exit {
    Inst* construct;
    bool continues = false;
  };

  /// Reads `inside` while a branch to `label` takes `exit`, and gives the block that comes after. A label that is an
  /// exit already stays one: an older compiler may merge a branch at its loop's continue target.
  template <typename Read>
  const BasicBlock* until(Id label, Exit exit, const Read& inside) {
    const bool isNew = exits_.try_emplace(label, exit).second;
    inside();
    if (!isNew) return nullptr;
    exits_.erase(label);
    return &graph_.block(label);
  }

  /// Takes the edge. Gives the block to read next, or null if the edge is an exit.
  const BasicBlock* branch(Builder& b, const BasicBlock& from, Id to) {
    code_.setPhis(b, from, graph_.block(to));
    const auto exit = exits_.find(to);
    if (exit == exits_.end()) return &graph_.block(to);
    if (exit->second.continues) {
      b.continueLoop(exit->second.construct);
    } else {
      b.breakOut(exit->second.construct);
    }
    return nullptr;
  }

  void readArm(Builder b, const BasicBlock& from, Id to) { readFrom(b, branch(b, from, to)); }

  const BasicBlock* readLoop(Builder& b, const BasicBlock& header) {
    const WordSpan in = header.merge->operands;
    b.location = header.merge->location;
    Inst* loop = b.loop();
    if ((in[2] & static_cast<uint32_t>(spv::LoopControlMask::Unroll)) != 0) loop->flags |= ir::kUnroll;
    if ((in[2] & static_cast<uint32_t>(spv::LoopControlMask::DontUnroll)) != 0) loop->flags |= ir::kDontUnroll;
    return until(in[0], {loop}, [&] {
      Builder body = b.in(loop->bodies[0]);
      const BasicBlock* continuing = until(in[1], {loop, true}, [&] { readFrom(body, readBlock(body, header)); });
      if (continuing == nullptr || continuing == &header || !continuing->reachable) return;
      Inst* step = b.in(loop->bodies[1]).block();
      until(header.label, {step}, [&] { readFrom(b.in(step->bodies[0]), continuing); });
    });
  }

  const BasicBlock* readBlock(Builder& b, const BasicBlock& block) {
    code_.readCode(b, block);
    b.location = block.terminator->location;
    std::vector<Id> meetings;
    if (block.merge != nullptr && !block.isLoopHeader()) meetings.push_back(block.merge->operands[0]);
    for (const BasicBlock* join : block.joins) meetings.push_back(join->label);
    return readInside(b, block, meetings);
  }

  /// Reads the terminator inside a Block for each label where its paths meet, outermost first.
  const BasicBlock* readInside(Builder& b, const BasicBlock& block, std::span<const Id> meetings) {
    if (meetings.empty()) return readTerminator(b, block);
    Inst* wrapper = b.block();
    return until(meetings[0], {wrapper}, [&] {
      Builder inside = b.in(wrapper->bodies[0]);
      const BasicBlock* next = readInside(inside, block, meetings.subspan(1));
      if (next != nullptr) readFrom(inside, next);
    });
  }

  const BasicBlock* readTerminator(Builder& b, const BasicBlock& block) {
    const Instruction& inst = *block.terminator;
    switch (inst.op) {
      case OpBranch: return branch(b, block, inst.operands[0]);
      case OpBranchConditional: return readConditional(b, block);
      case OpSwitch: readSwitch(b, block); break;
      case OpReturn: b.ret(); break;
      case OpReturnValue: b.ret(code_.value(b, inst.operands[0])); break;
      case OpUnreachable: b.op(ir::Op::Unreachable, {}); break;
      default: refuse(inst.location, inst.op);
    }
    return nullptr;
  }

  const BasicBlock* readConditional(Builder& b, const BasicBlock& block) {
    const Id ifTrue = block.successors[0];
    const Id ifFalse = block.successors[1];
    if (ifTrue == ifFalse) return branch(b, block, ifTrue);
    Inst* condition = code_.value(b, block.terminator->operands[0]);
    const bool isSelection = block.merge != nullptr && !block.isLoopHeader();
    if (!isSelection && (exits_.contains(ifTrue) || exits_.contains(ifFalse))) {
      // One side leaves, and the other goes on in this body. In a loop's test, the side that ends the loop leaves.
      const bool trueLeaves = exits_.contains(ifTrue) && (!exits_.contains(ifFalse) || endsLoop(ifTrue));
      Inst* test = b.ifElse(trueLeaves ? condition : b.invert(condition));
      readArm(b.in(test->bodies[0]), block, trueLeaves ? ifTrue : ifFalse);
      return branch(b, block, trueLeaves ? ifFalse : ifTrue);
    }
    Inst* test = b.ifElse(condition);
    const auto control = static_cast<spv::SelectionControlMask>(isSelection ? block.merge->operands[1] : 0);
    if (control == spv::SelectionControlMask::Flatten) test->flags |= ir::kFlatten;
    if (control == spv::SelectionControlMask::DontFlatten) test->flags |= ir::kDontFlatten;
    readArm(b.in(test->bodies[0]), block, ifTrue);
    readArm(b.in(test->bodies[1]), block, ifFalse);
    return nullptr;
  }

  bool endsLoop(Id label) const {
    const Exit exit = exits_.at(label);
    return exit.construct->is(ir::Op::Loop) && !exit.continues;
  }

  void readSwitch(Builder& b, const BasicBlock& block) {
    Inst* selector = code_.value(b, block.terminator->operands[0]);
    std::vector<SwitchCase> cases = graph_.cases(block);
    if (std::ranges::any_of(cases, &SwitchCase::fallsIntoNext)) return readFallThrough(b, block, selector, cases);
    std::stable_partition(cases.begin(), cases.end(), [](const SwitchCase& each) { return !each.isDefault; });
    std::vector<std::vector<uint64_t>> labels;
    for (const SwitchCase& each : cases) {
      if (!each.isDefault) labels.push_back(each.labels);
    }
    Inst* construct = b.switchOn(selector, std::move(labels));
    for (size_t i = 0; i < cases.size(); ++i) readArm(b.in(construct->bodies[i]), block, cases[i].target);
  }

  /// Each case is an If that admits its own labels and those that may fall into it. Lanes that took a break on the
  /// way have left by then, and those that fall through meet the case's own.
  void readFallThrough(Builder& b, const BasicBlock& block, Inst* selector, const std::vector<SwitchCase>& cases) {
    // Before any case runs, so that an edge from the case above can still replace these values.
    for (size_t i = 1; i < cases.size(); ++i) {
      if (cases[i - 1].fallsIntoNext) code_.setPhis(b, block, graph_.block(cases[i].target));
    }
    Inst* admitted = nullptr;
    for (size_t i = 0; i < cases.size(); ++i) {
      const SwitchCase& current = cases[i];
      const bool isFallenInto = i > 0 && cases[i - 1].fallsIntoNext;
      Builder arm = b;
      // Only lanes of the last case are left at the end.
      if (i + 1 < cases.size()) {
        Inst* own = selects(b, selector, current, cases);
        admitted = isFallenInto ? b.bitOr(admitted, own) : own;
        arm = b.in(b.ifElse(admitted)->bodies[0]);
      }
      const auto readCase = [&](Builder inside) {
        readFrom(inside, isFallenInto ? &graph_.block(current.target) : branch(inside, block, current.target));
      };
      if (!current.fallsIntoNext) {
        readCase(arm);
        continue;
      }
      Inst* body = arm.block();
      until(cases[i + 1].target, {body}, [&] { readCase(arm.in(body->bodies[0])); });
    }
  }

  static Inst* selects(Builder& b, Inst* selector, const SwitchCase& wanted, const std::vector<SwitchCase>& cases) {
    Inst* result = nullptr;
    for (const SwitchCase& each : cases) {
      // The default takes whatever no other case does.
      if ((&each == &wanted) == wanted.isDefault) continue;
      for (const uint64_t label : each.labels) {
        Inst* value = b.module().scalarConstant(selector->type, label);
        Inst* test = b.op(wanted.isDefault ? ir::Op::Ne : ir::Op::Eq, {selector, value});
        result = result == nullptr ? test : b.op(wanted.isDefault ? ir::Op::And : ir::Op::Or, {result, test});
      }
    }
    return result;
  }

  const FlowGraph& graph_;
  FunctionReader& code_;
  std::unordered_map<Id, Exit> exits_;
  uint32_t depth_ = 0;
};

}  // namespace

void readControlFlow(Declarations& declarations, Addresses& addresses, Id id, ir::Function& function,
                     FunctionReader::CalleeLookup callee) {
  const FlowGraph graph(declarations.binary(), declarations.binary().function(id));
  FunctionReader code(declarations, addresses, id, function, std::move(callee));
  ControlFlowReader(graph, code)
      .readFrom(Builder(declarations.module(), function.body, function.location), &graph.entry());
}

}  // namespace shadeport::spirv
