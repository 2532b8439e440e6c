#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "run/sim/memory.h"
#include "run/sim/wave.h"

namespace shadeport::run::sim {

/// A kernel that is loaded and ready to call.
struct Entry {
  void (*function)() = nullptr;
  std::vector<std::span<std::byte>> sharedVariables;
};

struct Dispatch {
  Entry entry;
  std::array<uint32_t, 3> groupSize;
  std::array<uint32_t, 3> groupCount;
  uint32_t waveWidth = 32;
  uint64_t seed = 1;
  bool isLenient = false;
  bool flushesDenormals = false;
};

/// Runs one dispatch: a group at a time in a seeded order, and in a group any thread that is ready, until it waits.
/// It takes over the process's fault signals, and only one can exist at a time.
class Scheduler {
 public:
  Scheduler(const Dispatch& dispatch, Memory& memory);
  /// Throws a Fault when the kernel breaks a rule.
  void run();

  // The rest serves the running thread.
  const Dispatch& dispatch() const { return dispatch_; }
  Thread& thread() { return *running_; }
  Wave& wave() { return waves_[running_->ids.index / dispatch_.waveWidth]; }
  uint32_t random();
  std::string& printed() { return printed_; }
  uint64_t& waveOperations() { return waveOperations_; }
  /// Suspends the thread. In the Ready state it merely loses its turn.
  void wait(Thread::State state);
  [[noreturn]] void fail(const Fault& fault);

 private:
  static void runThread();
  void runGroup(uint64_t number);
  void startGroup(uint64_t number);
  void step();
  bool passBarrier();

  const Dispatch& dispatch_;
  uint64_t randomState_;
  std::vector<Thread> threads_;
  std::vector<Wave> waves_;
  std::vector<Thread*> ready_;
  Thread* running_ = nullptr;
  std::optional<Fault> fault_;
  std::string printed_;
  uint64_t waveOperations_ = 0;
};

/// The scheduler whose threads are running. It is defined with the host calls, which nothing else in the program
/// refers to, so that the linker keeps them.
extern Scheduler* active;
/// Its memory, which keeps the texture calls in the same way.
extern Memory* activeMemory;

}  // namespace shadeport::run::sim
