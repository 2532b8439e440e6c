#include "run/sim/scheduler.h"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <numeric>

#include "run/sim/fiber.h"
#include "run/sim/processor.h"

namespace shadeport::run::sim {
namespace {

using State = Thread::State;

/// One for each thread of a group. They outlive a dispatch, because making them costs system calls.
std::deque<Fiber>& fibers() {
  static std::deque<Fiber> pool;
  return pool;
}

std::string explainAccess(const void* address) {
  if (auto explanation = activeMemory->explain(address)) return *explanation;
  if (fibers()[active->thread().ids.index].guards(address)) return "the thread's stack overflowed";
  return "an access far out of bounds, or a write to a constant";
}

// The signal comes from the kernel's own code, which holds no lock, so the handler may allocate.
void onBadAccess(int /*signal*/, siginfo_t* info, void* /*context*/) {
  active->fail(Fault(explainAccess(info->si_addr)));
}

// Only a lenient run gets this far.
void onBadDivision(int /*signal*/, siginfo_t* /*info*/, void* context) {
  if (!stepOverDivision(context)) active->fail(Fault("integer division by zero"));
}

/// Turns a bad access into a fault of the running thread, for as long as it exists.
class AccessWatch {
 public:
  AccessWatch() {
    static std::array<char, 1 << 17> stack;
    const stack_t description{.ss_sp = stack.data(), .ss_size = stack.size()};
    sigaltstack(&description, nullptr);
    struct sigaction action = {};
    action.sa_sigaction = onBadAccess;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
    sigaction(SIGSEGV, &action, &previous_);
    action.sa_sigaction = onBadDivision;
    sigaction(SIGFPE, &action, &previousDivision_);
  }
  ~AccessWatch() {
    sigaction(SIGSEGV, &previous_, nullptr);
    sigaction(SIGFPE, &previousDivision_, nullptr);
  }
  AccessWatch(const AccessWatch&) = delete;
  AccessWatch& operator=(const AccessWatch&) = delete;

 private:
  struct sigaction previous_ = {};
  struct sigaction previousDivision_ = {};
};

uint64_t volume(const std::array<uint32_t, 3>& size) { return uint64_t{size[0]} * size[1] * size[2]; }

void unflatten(uint64_t index, const std::array<uint32_t, 3>& size, unsigned* position) {
  for (const uint32_t extent : size) {
    *position++ = index % extent;
    index /= extent;
  }
}

std::string spell(const unsigned* position) { return fmt::format("{},{},{}", position[0], position[1], position[2]); }

}  // namespace

Scheduler::Scheduler(const Dispatch& dispatch, Memory& memory)
    : dispatch_(dispatch), randomState_(dispatch.seed), threads_(volume(dispatch.groupSize)) {
  active = this;
  activeMemory = &memory;
  while (fibers().size() < threads_.size()) fibers().emplace_back(&Scheduler::runThread);
  for (unsigned index = 0; index < threads_.size(); ++index) {
    ShadeportIds& ids = threads_[index].ids;
    ids = {.index = index, .lane = index % dispatch.waveWidth, .waveWidth = dispatch.waveWidth};
    unflatten(index, dispatch.groupSize, ids.position);
    std::copy_n(dispatch.groupSize.begin(), 3, ids.groupSize);
    std::copy_n(dispatch.groupCount.begin(), 3, ids.groupCount);
  }
}

// A linear congruential generator's high bits: the standard engines are slow in an unoptimised build.
uint32_t Scheduler::random() {
  randomState_ = randomState_ * 6364136223846793005U + 1442695040888963407U;
  return randomState_ >> 32;
}

void Scheduler::run() {
  const uint64_t count = volume(dispatch_.groupCount);
  if (count == 0) return;
  const AccessWatch watch;
  const DenormalMode denormals(dispatch_.flushesDenormals);
  uint64_t stride = random() % count + 1;
  while (std::gcd(stride, count) != 1) ++stride;
  try {
    for (uint64_t done = 0, number = random() % count; done < count; ++done, number = (number + stride) % count) {
      runGroup(number);
    }
  } catch (const Fault& fault) {
    for (Fiber& fiber : fibers()) fiber.abandon();
    throw Fault(fmt::format("{} (in group {})", fault.what(), spell(threads_[0].ids.group)), fault.line);
  }
}

void Scheduler::runGroup(uint64_t number) {
  startGroup(number);
  do {
    while (!ready_.empty()) step();
    for (const Wave& wave : waves_) {
      if (auto deadlock = wave.explainDeadlock()) throw Fault(*deadlock);
    }
  } while (passBarrier());
}

void Scheduler::startGroup(uint64_t number) {
  for (const std::span<std::byte> variable : dispatch_.entry.sharedVariables) {
    std::memset(variable.data(), kPoison, variable.size());
  }
  for (Thread& thread : threads_) {
    unflatten(number, dispatch_.groupCount, thread.ids.group);
    thread.state = State::Ready;
    ready_.push_back(&thread);
  }
  waves_.clear();
  for (size_t first = 0; first < threads_.size(); first += dispatch_.waveWidth) {
    waves_.emplace_back(std::span(&threads_[first], std::min<size_t>(dispatch_.waveWidth, threads_.size() - first)));
  }
}

void Scheduler::step() {
  Thread*& chosen = ready_[random() % ready_.size()];
  running_ = chosen;
  fibers()[running_->ids.index].resume();
  if (fault_) throw Fault(fmt::format("thread {}: {}", spell(running_->ids.position), fault_->what()), fault_->line);
  if (running_->state == State::Ready) return;

  chosen = ready_.back();
  ready_.pop_back();
  Thread* firstLane = running_ - running_->ids.lane;
  forEachLane(wave().stop(running_->ids.lane), [&](unsigned lane) { ready_.push_back(firstLane + lane); });
}

// False when every thread has exited.
bool Scheduler::passBarrier() {
  uint64_t votes = 0;
  for (Thread& thread : threads_) {
    if (thread.state != State::AtBarrier) continue;
    const Thread& first = ready_.empty() ? thread : *ready_.front();
    if (thread.call.place != first.call.place) {
      throw Fault(fmt::format("threads wait at different barriers: thread {} at {}, and thread {} at {}",
                              spell(first.ids.position), describe(first.call), spell(thread.ids.position),
                              describe(thread.call)),
                  first.call.line);
    }
    votes += thread.value;
    ready_.push_back(&thread);
  }
  for (Thread* thread : ready_) {
    thread->state = State::Ready;
    thread->value = votes;
    waves_[thread->ids.index / dispatch_.waveWidth].release(thread->ids.lane);
  }
  return !ready_.empty();
}

void Scheduler::runThread() {
  active->dispatch_.entry.function();
  active->running_->state = State::Exited;
}

void Scheduler::wait(State state) {
  running_->state = state;
  Fiber::suspend();
}

void Scheduler::fail(const Fault& fault) {
  fault_ = fault;
  while (true) Fiber::suspend();
}

}  // namespace shadeport::run::sim
