#include "run/sim/wave.h"

#include <fmt/format.h>

#include <cstring>

namespace shadeport::run::sim {

using State = Thread::State;

std::string describe(const ShadeportCall& call) { return fmt::format("{} on line {}", call.name, call.line); }

Wave::Wave(std::span<Thread> threads) : threads_(threads), live_(~Lanes{0} >> (64 - threads.size())), ready_(live_) {}

Lanes Wave::stop(unsigned lane) {
  const Thread& thread = threads_[lane];
  const Lanes bit = Lanes{1} << lane;
  ready_ &= ~bit;
  if (thread.state == State::AtMaskedCall) {
    if (!(thread.mask & bit)) {
      throw Fault(fmt::format("{} was called by lane {}, which is outside its own mask {:#010x}", thread.call.name,
                              lane, thread.mask),
                  thread.call.line);
    }
    return meetIfComplete(thread);
  }
  Lanes released = 0;
  if (thread.state == State::Exited) {
    // CUDA does not wait for a lane that has exited, even if the mask names it.
    live_ &= ~bit;
    forEachLane(live_ & ~ready_, [&](unsigned other) {
      if (threads_[other].state == State::AtMaskedCall) released |= meetIfComplete(threads_[other]);
    });
  }
  return ready_ == 0 ? meetFurthestBehind() : released;
}

// CUDA asks for the same intrinsic and mask, not for the same place in the program.
bool Wave::isWaitingWith(unsigned lane, const Thread& thread) const {
  const Thread& other = threads_[lane];
  return other.state == State::AtMaskedCall && other.mask == thread.mask &&
         std::strcmp(other.call.name, thread.call.name) == 0;
}

Lanes Wave::meetIfComplete(const Thread& thread) {
  const Lanes expected = thread.mask & live_;
  if (expected & ready_) return 0;
  bool complete = true;
  forEachLane(expected, [&](unsigned lane) { complete = complete && isWaitingWith(lane, thread); });
  return complete ? meet(expected) : 0;
}

Lanes Wave::meetFurthestBehind() {
  const Trail* hindmost = nullptr;
  Lanes lanes = 0;
  forEachLane(live_, [&](unsigned lane) {
    const Thread& thread = threads_[lane];
    if (thread.state != State::AtConvergedCall) return;
    const auto order = hindmost ? thread.trail <=> *hindmost : std::strong_ordering::less;
    if (std::is_lt(order)) {
      hindmost = &thread.trail;
      lanes = 0;
    }
    if (std::is_lteq(order)) lanes |= Lanes{1} << lane;
  });
  return lanes == 0 ? 0 : meet(lanes);
}

Lanes Wave::meet(Lanes lanes) {
  const auto meeting = std::make_shared<ShadeportMeeting>();
  meeting->lanes = lanes;
  forEachLane(lanes, [&](unsigned lane) {
    Thread& thread = threads_[lane];
    meeting->values[lane] = thread.value;
    meeting->votes |= Lanes{thread.value != 0} << lane;
    thread.meeting = meeting;
    thread.state = State::Ready;
  });
  ready_ |= lanes;
  return lanes;
}

void Wave::gatherLoiterers(unsigned lane) {
  const uintptr_t place = threads_[lane].loiteringAt;
  Lanes company = 0;
  forEachLane(live_, [&](unsigned other) { company |= Lanes{threads_[other].loiteringAt == place} << other; });
  forEachLane(company, [&](unsigned other) {
    threads_[other].loiteringAt = 0;
    threads_[other].company = company;
  });
}

std::optional<Fault> Wave::explainDeadlock() const {
  for (const Thread& thread : threads_) {
    if (thread.state != State::AtMaskedCall) continue;
    for (const Thread& other : threads_) {
      if (!(thread.mask & live_ & Lanes{1} << other.ids.lane) || isWaitingWith(other.ids.lane, thread)) continue;
      const bool sameCall = other.state == State::AtMaskedCall && other.call.place == thread.call.place;
      return Fault(sameCall ? fmt::format("the masks of {} disagree: lane {} passes {:#010x} and lane {} {:#010x}",
                                          thread.call.name, thread.ids.lane, thread.mask, other.ids.lane, other.mask)
                            : fmt::format("deadlock: {} with mask {:#010x} waits for lane {}, which waits at {}",
                                          thread.call.name, thread.mask, other.ids.lane, describe(other.call)),
                   thread.call.line);
    }
  }
  return std::nullopt;
}

}  // namespace shadeport::run::sim
