#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "run/sim/fault.h"
#include "run/sim/runtime/host_calls.h"
#include "run/sim/trail.h"

namespace shadeport::run::sim {

using Lanes = uint64_t;

struct Thread {
  enum class State { Ready, AtBarrier, AtMaskedCall, AtConvergedCall, Exited };

  ShadeportIds ids{};
  State state = State::Ready;
  ShadeportCall call{};  ///< What it waits at, with the next two.
  Lanes mask = 0;
  uint64_t value = 0;
  std::shared_ptr<const ShadeportMeeting> meeting;
  Trail trail;
  uintptr_t loiteringAt = 0;  ///< A call of `__activemask` that has no answer yet.
  Lanes company = 0;          ///< That answer.
};

/// Decides which lanes of a warp or SIMD-group make a wave call together.
class Wave {
 public:
  explicit Wave(std::span<Thread> threads);

  /// Notes that a lane has begun to wait or has exited, and gives the lanes that can go on now.
  Lanes stop(unsigned lane);
  void release(unsigned lane) { ready_ |= Lanes{1} << lane; }
  /// Answers the lanes that are at the same `__activemask` as this one.
  void gatherLoiterers(unsigned lane);
  /// When no thread of the group can run: why a lane here waits in vain, if one does.
  std::optional<Fault> explainDeadlock() const;

 private:
  bool isWaitingWith(unsigned lane, const Thread& thread) const;
  Lanes meetIfComplete(const Thread& thread);
  Lanes meetFurthestBehind();
  Lanes meet(Lanes lanes);

  std::span<Thread> threads_;
  Lanes live_;
  Lanes ready_;
};

/// Calls `visit` with each lane, from the lowest.
template <typename Visit>
void forEachLane(Lanes lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<unsigned>(__builtin_ctzll(lanes)));
}

/// Such as "__syncthreads on line 7".
std::string describe(const ShadeportCall& call);

}  // namespace shadeport::run::sim
