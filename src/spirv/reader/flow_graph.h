#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "spirv/binary.h"

namespace shadeport::spirv {

struct BasicBlock {
  Id label = 0;
  std::span<const Instruction> code;  ///< After the label, and before the merge instruction or terminator.
  const Instruction* merge = nullptr;
  const Instruction* terminator = nullptr;
  std::vector<Id> successors;

  bool reachable = false;
  uint32_t order = 0;                     ///< In reverse post-order.
  std::vector<BasicBlock*> predecessors;  ///< Reachable ones, without back edges.
  BasicBlock* dominator = nullptr;
  /// The blocks that this one dominates where paths meet although no merge instruction says so, latest first.
  std::vector<BasicBlock*> joins;

  bool isLoopHeader() const { return merge != nullptr && merge->op == spv::Op::OpLoopMerge; }
};

struct SwitchCase {
  Id target = 0;
  std::vector<uint64_t> labels;
  bool isDefault = false;
  bool fallsIntoNext = false;
};

/// The blocks of one function, and how they lead to each other.
class FlowGraph {
 public:
  FlowGraph(const Binary& binary, std::span<const Instruction> function);

  const BasicBlock& entry() const { return *entry_; }
  const BasicBlock& block(Id label) const { return blocks_.at(label); }
  /// One case for each target, those that fall through directly before the ones they fall into.
  std::vector<SwitchCase> cases(const BasicBlock& header) const;

 private:
  std::vector<SwitchCase> targetsOf(const Instruction& switchInst) const;
  std::vector<BasicBlock*> reversePostOrder();
  void findDominatorsAndJoins();

  const Binary& binary_;
  std::unordered_map<Id, BasicBlock> blocks_;
  BasicBlock* entry_ = nullptr;
};

}  // namespace shadeport::spirv
