#include "spirv/expansion.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "spirv/edit.h"

namespace shadeport::spirv {
namespace {

using enum spv::Op;

// docs/limits.md lists these. Counts are doubles, which cannot wrap.
constexpr double kMostAddedInstructions = 1 << 16;
constexpr double kMostCopiesOfALoop = 512;

class Expansion {
 public:
  void add(spv::Op op, WordSpan in) {
    if (op == OpTypeInt && in[2] == 0) unsignedTypes_.insert(in[0]);
    if (op == OpConstant)
      noteValue(in[1], unsignedTypes_.contains(in[0]) ? in[2] : std::fabs(static_cast<int32_t>(in[2])));
    if (op == OpSpecConstant || op == OpSpecConstantOp) specialized_.insert(in[1]);
    if (op == OpEntryPoint) entries_.push_back(in[1]);
    if (op == OpFunction) {
      current_ = &functions_[in[1]];
      loops_.clear();
    }
    if (current_ == nullptr || op == OpLine) return;
    followValue(op, in);
    followLoops(op, in);
    const double copies = loops_.empty() ? 1 : loops_.back().copies;
    current_->own += copies;
    mostCopies_ = std::max(mostCopies_, copies);
    ++written_;
    if (op == OpFunctionCall) current_->calls[in[2]] += copies;
  }

  Growth growth() {
    const auto isTooLarge = [&](Id entry) { return sizeOf(entry) - written_ > kMostAddedInstructions; };
    if (mostCopies_ > kMostCopiesOfALoop || std::ranges::any_of(entries_, isTooLarge)) return Growth::TooMuch;
    return hasComputedCount_ ? Growth::Unknown : Growth::Bearable;
  }

 private:
  struct Function {
    double own = 0;
    std::map<Id, double> calls;
    std::optional<double> whole;
  };
  struct Loop {
    Id merge = 0;
    double copies = 1;
    bool awaitsTest = false;
  };

  void noteValue(Id id, double value) { values_[id] = std::max(values_[id], value); }

  /// The largest constant that a value or a variable is known to hold.
  double valueOf(Id id) const { return values_.contains(id) ? values_.at(id) : 0; }

  bool isComputed(Id id) const { return !values_.contains(id) || mixed_.contains(id); }

  void passOn(Id from, Id to) {
    if (values_.contains(from)) noteValue(to, valueOf(from));
    if (isComputed(from)) mixed_.insert(to);
  }

  void followValue(spv::Op op, WordSpan in) {
    if (op == OpStore) passOn(in[1], in[0]);
    if (op == OpLoad) passOn(in[2], in[1]);
    for (size_t i = 2; op == OpPhi && i < in.size(); i += 2) passOn(in[i], in[1]);
  }

  /// A loop is taken to count by ones between zero and the larger side of its first comparison.
  void followLoops(spv::Op op, WordSpan in) {
    if (op == OpLabel && !loops_.empty() && loops_.back().merge == in[0]) loops_.pop_back();
    if (op == OpLoopMerge && (in[2] & static_cast<uint32_t>(spv::LoopControlMask::Unroll)) != 0) {
      loops_.push_back({in[0], loops_.empty() ? 1 : loops_.back().copies, true});
    }
    if (op < OpIEqual || op > OpSLessThanEqual || loops_.empty() || !loops_.back().awaitsTest) return;
    loops_.back().copies *= std::max({valueOf(in[2]), valueOf(in[3]), 1.0});
    loops_.back().awaitsTest = false;
    // The optimiser leaves specialisation constants open, so it cannot count up to one.
    const bool isOpen = specialized_.contains(in[2]) || specialized_.contains(in[3]);
    hasComputedCount_ = hasComputedCount_ || (!isOpen && (isComputed(in[2]) || isComputed(in[3])));
  }

  double sizeOf(Id id) {
    Function& function = functions_[id];
    if (function.whole) return *function.whole;
    double size = function.own;
    for (const auto& [callee, copies] : function.calls) size += copies * sizeOf(callee);
    return *(function.whole = size);
  }

  std::map<Id, double> values_;
  std::set<Id> mixed_;  ///< Values and variables that may also hold what is computed.
  std::set<Id> specialized_;
  std::set<Id> unsignedTypes_;
  std::map<Id, Function> functions_;
  std::vector<Id> entries_;
  std::vector<Loop> loops_;
  Function* current_ = nullptr;
  double written_ = 0;
  double mostCopies_ = 0;
  bool hasComputedCount_ = false;
};

}  // namespace

Growth estimateGrowth(WordSpan words) {
  Expansion expansion;
  forEachInstruction(words, [&](spv::Op op, WordSpan in) { expansion.add(op, in); });
  return expansion.growth();
}

}  // namespace shadeport::spirv
