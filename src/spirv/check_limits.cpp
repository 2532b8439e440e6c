#include "spirv/check_limits.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "spirv/edit.h"
#include "spirv/newer_opcodes.h"
#include "support/diagnostics.h"
#include "support/limits.h"

namespace shadeport::spirv {
namespace {

using enum spv::Op;

bool replicatesConstant(spv::Op op) {
  return op == kOpConstantCompositeReplicate || op == kOpSpecConstantCompositeReplicate;
}

struct Excess : std::runtime_error {
  Excess(size_t at, const std::string& message) : std::runtime_error(message), instruction(at) {}
  size_t instruction;
};

void require(bool holds, size_t instruction, std::string_view what, uint64_t limit) {
  if (!holds) throw Excess(instruction, fmt::format("{} the limit of {}", what, limit));
}

std::string tooManyInstructions() {
  return fmt::format("the module has more instructions than the limit of {}", limits::kIrInstructions);
}

/// Types and constants may name each of their parts many times, so a few of them can stand for a huge tree.
class DeclarationSizes {
 public:
  void add(size_t index, spv::Op op, WordSpan in) {
    if (in.size() < 2) return;
    if (op == OpTypeForwardPointer) forwardPointers_.insert(in[0]);
    if (op == OpTypeStruct) addType(index, in[0], in.subspan(1), in.size() - 1);
    if (op == OpTypeArray || op == OpTypeRuntimeArray) addType(index, in[0], in.subspan(1, 1), 0);
    if (in.size() < 3) return;
    if (op == OpTypePointer && !forwardPointers_.contains(in[0])) trees_[in[0]] = treeOf(in[2]);
    if (op == OpTypeArray) counts_[in[0]] = counts_[in[2]];
    if (op == OpConstant || op == OpSpecConstant) counts_[in[1]] = in[2];
    if (op == OpConstantComposite || op == OpSpecConstantComposite) addConstant(index, in[1], in.subspan(2), 1);
    if (replicatesConstant(op)) addConstant(index, in[1], in.subspan(2), std::max(counts_[in[0]], 1U));
    // An expression keeps its operands' names, so only its depth counts.
    if (op == OpSpecConstantOp && in.size() > 3) {
      addConstant(index, in[1], hasLiterals(in[2]) ? in.subspan(3, 1) : in.subspan(3), 0);
    }
  }

 private:
  struct Tree {
    uint32_t depth = 0;
    uint64_t size = 0;  ///< A type's members, or a constant's scalars.
  };

  static bool hasLiterals(uint32_t opcode) {
    const auto op = static_cast<spv::Op>(opcode);
    return op == OpCompositeExtract || op == OpCompositeInsert || op == OpVectorShuffle;
  }

  Tree treeOf(Id id) const {
    const auto found = trees_.find(id);
    return found == trees_.end() ? Tree() : found->second;
  }

  Tree over(size_t index, WordSpan parts, uint64_t leastSize) const {
    Tree tree;
    for (const Id part : parts) {
      const Tree inner = treeOf(part);
      tree = {std::max(tree.depth, inner.depth + 1), tree.size + std::max(inner.size, leastSize)};
    }
    require(tree.depth <= limits::kNestingDepth, index, "types or constants nest deeper than", limits::kNestingDepth);
    return tree;
  }

  void addType(size_t index, Id id, WordSpan parts, size_t ownMembers) {
    Tree& tree = trees_[id] = over(index, parts, 0);
    tree.size += ownMembers;
    require(tree.size <= limits::kTypeMembers, index, "a type has more members in all than", limits::kTypeMembers);
  }

  void addConstant(size_t index, Id id, WordSpan parts, uint32_t copies) {
    Tree& tree = trees_[id] = over(index, parts, 1);
    tree.size = std::min<uint64_t>(tree.size, UINT32_MAX) * copies;
    require(tree.size <= limits::kFlattenedScalars, index, "a constant has more scalars than",
            limits::kFlattenedScalars);
  }

  std::unordered_map<Id, Tree> trees_;
  std::unordered_map<Id, uint32_t> counts_;  ///< A constant's low word, or an array's length.
  std::unordered_set<Id> forwardPointers_;
};

/// How many constructs enclose each block. A block comes after those that dominate it, so a header gives its merge
/// block a depth before any branch from inside could.
class BlockDepths {
 public:
  explicit BlockDepths(uint32_t limit) : limit_(limit) {}

  uint32_t current() const { return current_; }

  void add(size_t index, spv::Op op, WordSpan in) {
    if (in.empty()) return;
    if (op == OpLabel) inside_ = current_ = depths_[in[0]];
    if (op == OpSelectionMerge || op == OpLoopMerge) {
      depths_[in[0]] = current_;
      inside_ = current_ + 1;
      require(inside_ <= limit_, index, "control flow nests deeper than", limit_);
    }
    if (op == OpLoopMerge && in.size() > 1) enter(in[1]);
    if (op == OpBranch) enter(in[0]);
    if (op == OpBranchConditional && in.size() > 2) {
      enter(in[1]);
      enter(in[2]);
    }
    if (op == OpSwitch && in.size() > 1) {
      // A 64-bit selector's literals take two words, and the high one is seldom a possible id.
      const bool isWide = in.size() % 2 != 0 || (in.size() > 3 && (in[3] == 0 || in[3] >= limits::kSpirvIdBound));
      for (size_t i = 1; i < in.size(); i += isWide ? 3 : 2) enter(in[i]);
    }
  }

 private:
  void enter(Id label) { depths_.try_emplace(label, inside_); }

  uint32_t limit_;
  std::unordered_map<Id, uint32_t> depths_;
  uint32_t current_ = 0;
  uint32_t inside_ = 0;
};

class CallGraph {
 public:
  void add(size_t index, spv::Op op, WordSpan in, uint32_t nesting) {
    if (in.size() < 2) return;
    if (op == OpEntryPoint) entries_.push_back({in[1], index, 0});
    if (op == OpFunction) current_ = &functions_[in[1]];
    if (op == OpFunctionCall && in.size() > 2 && current_ != nullptr)
      current_->calls.push_back({in[2], index, nesting});
  }

  void check() {
    for (const Call& entry : entries_) visit(entry, 0);
  }

 private:
  /// Passes inline calls, and then walk the nested result.
  static constexpr uint32_t kDeepestInlined = 4 * limits::kNestingDepth;

  struct Call {
    Id callee;
    size_t index;
    uint32_t nesting;
  };
  struct Function {
    std::vector<Call> calls;
    enum { Unseen, Open, Done } state = Unseen;
    uint32_t callDepth = 0;
    uint32_t nesting = 0;  ///< Around its deepest call, through its callees.
  };

  const Function& visit(const Call& call, uint32_t depth) {
    Function& function = functions_[call.callee];
    if (function.state == Function::Open)
      throw Excess(call.index, "this call is recursive, and SPIR-V has no recursion");
    require(depth + function.callDepth <= limits::kCallDepth, call.index, "calls nest deeper than", limits::kCallDepth);
    if (function.state == Function::Done) return function;
    function.state = Function::Open;
    for (const Call& inner : function.calls) {
      const Function& callee = visit(inner, depth + 1);
      function.callDepth = std::max(function.callDepth, callee.callDepth + 1);
      function.nesting = std::max(function.nesting, inner.nesting + callee.nesting);
      require(function.nesting <= kDeepestInlined, inner.index, "through calls, control flow nests deeper than",
              kDeepestInlined);
    }
    function.state = Function::Done;
    return function;
  }

  std::unordered_map<Id, Function> functions_;
  std::vector<Call> entries_;
  Function* current_ = nullptr;
};

}  // namespace

void checkInstructionCount(std::span<const Location> instructions) {
  if (instructions.size() > limits::kIrInstructions)
    throw CompileError(instructions[limits::kIrInstructions], tooManyInstructions());
}

void checkLimits(WordSpan words, uint32_t controlDepth, const std::function<Location(size_t)>& locate) {
  try {
    require(words[3] <= limits::kSpirvIdBound, 0, "the id bound is larger than", limits::kSpirvIdBound);
    DeclarationSizes declarations;
    BlockDepths blocks(controlDepth);
    CallGraph calls;
    size_t index = 0;
    forEachInstruction(words, [&](spv::Op op, WordSpan in) {
      if (index == limits::kIrInstructions) throw Excess(index, tooManyInstructions());
      declarations.add(index, op, in);
      blocks.add(index, op, in);
      calls.add(index++, op, in, blocks.current());
    });
    calls.check();
  } catch (const Excess& excess) {
    throw CompileError(locate(excess.instruction), excess.what());
  }
}

}  // namespace shadeport::spirv
