#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace shadeport::run::sim {

/// Where a thread is in the structure of its program: the calls and loop turns that it is in, outermost first.
///
/// Two lanes are converged when their trails are equal. Otherwise the lesser trail is further behind, because
/// unoptimised code lies in memory in the order of its source. Always advancing the lanes that are furthest behind
/// makes them rejoin after an `if`, at the end of a loop's turn, after a loop and after a call.
class Trail {
 public:
  enum class Kind { Call, Statement, While };

  void enter(Kind kind, uintptr_t place);
  void leaveCall();
  /// Starts the body of the statement that made the trail `depth` long.
  void nextTurn(size_t depth, uintptr_t place);
  void reachWhile(uintptr_t place);
  /// Does nothing if the innermost step is of another kind.
  void leaveWhile();
  void cutTo(size_t depth) { steps_.resize(depth); }
  size_t depth() const { return steps_.size(); }

  std::strong_ordering operator<=>(const Trail& other) const;

 private:
  struct Step {
    Kind kind = Kind::Call;
    uintptr_t place = 0;
    uint64_t turn = 0;
    /// Places within this step count from here and wrap, which puts a `for` loop's test after its increment.
    uintptr_t origin = 0;
  };

  std::vector<Step> steps_;
};

}  // namespace shadeport::run::sim
