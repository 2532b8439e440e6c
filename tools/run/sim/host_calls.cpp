// The program exports these to the kernels that it loads.
#include "run/sim/runtime/host_calls.h"

#include <fmt/format.h>

#include <bit>

#include "run/print.h"
#include "run/sim/dialect.h"
#include "run/sim/scheduler.h"

using shadeport::run::sim::Fault;
using shadeport::run::sim::Scheduler;
using shadeport::run::sim::Thread;
using shadeport::run::sim::Trail;

Scheduler* shadeport::run::sim::active = nullptr;

namespace {

Scheduler& scheduler() { return *shadeport::run::sim::active; }
Trail& trail() { return scheduler().thread().trail; }

Thread& waitAt(const ShadeportCall* call, Thread::State state, uint64_t value) {
  Thread& thread = scheduler().thread();
  thread.call = *call;
  thread.value = value;
  scheduler().wait(state);
  const bool leadsMeeting = state != Thread::State::AtBarrier &&
                            static_cast<unsigned>(std::countr_zero(thread.meeting->lanes)) == thread.ids.lane;
  if (leadsMeeting) ++scheduler().waveOperations();
  return thread;
}

}  // namespace

const ShadeportIds* shadeport_ids() { return &scheduler().thread().ids; }

unsigned long shadeport_argument(unsigned index, unsigned long size) {
  const auto& argument = shadeport::run::sim::activeMemory->argument(index);
  if (size > argument.size()) {
    scheduler().fail(Fault(fmt::format("the kernel takes {} bytes for '{}', but its reflection says {}", size,
                                       argument.name(), argument.size())));
  }
  return reinterpret_cast<uintptr_t>(argument.data());
}

unsigned shadeport_random() { return scheduler().random(); }

void shadeport_fail(const ShadeportCall* call, ShadeportText problem) {
  scheduler().fail(Fault(fmt::format("{} {}", call->name, problem), call->line));
}

void shadeport_check_failed(const void* data, ShadeportText problem) {
  struct Location {
    const char* file;
    unsigned line;
  };
  const auto* location = static_cast<const Location*>(data);
  if (std::string_view(location->file).starts_with(shadeport::run::sim::kFilePrefix)) {
    scheduler().fail(Fault(problem, location->line));
  }
  scheduler().fail(Fault(fmt::format("{}, in a vector operation or a library function", problem)));
}

void shadeport_undefined(const ShadeportCall* call, ShadeportText problem) {
  if (!scheduler().dispatch().isLenient) shadeport_fail(call, problem);
}

void shadeport_check_undefined(const void* data, ShadeportText problem) {
  if (!scheduler().dispatch().isLenient) shadeport_check_failed(data, problem);
}

void shadeport_print(ShadeportText format, const unsigned long* arguments, unsigned count) {
  using namespace shadeport::run;
  std::string& text = scheduler().printed();
  if (text.size() > kPrintBufferBytes) return;
  unsigned used = 0;
  text += formatText(format, [&](const Conversion&) { return used < count ? arguments[used++] : 0; });
  if (text.size() > kPrintBufferBytes) text += kPrintOverflow;
}

void shadeport_yield() { scheduler().wait(Thread::State::Ready); }

unsigned shadeport_barrier(const ShadeportCall* call, bool vote) {
  return waitAt(call, Thread::State::AtBarrier, vote).value;
}

const ShadeportMeeting* shadeport_meet_mask(const ShadeportCall* call, unsigned mask, unsigned long value) {
  scheduler().thread().mask = mask;
  return waitAt(call, Thread::State::AtMaskedCall, value).meeting.get();
}

unsigned shadeport_lanes_here(const ShadeportCall* call) {
  Thread& thread = scheduler().thread();
  thread.loiteringAt = call->place;
  shadeport_yield();
  if (thread.loiteringAt != 0) scheduler().wave().gatherLoiterers(thread.ids.lane);
  return thread.company;
}

const ShadeportMeeting* shadeport_meet_converged(const ShadeportCall* call, unsigned long value) {
  trail().enter(Trail::Kind::Call, call->place);
  Thread& thread = waitAt(call, Thread::State::AtConvergedCall, value);
  thread.trail.leaveCall();
  return thread.meeting.get();
}

void shadeport_enter_function(unsigned long place) { trail().enter(Trail::Kind::Call, place); }

void shadeport_leave_function() { trail().leaveCall(); }

unsigned shadeport_enter_statement(unsigned long place) {
  trail().enter(Trail::Kind::Statement, place);
  return trail().depth();
}

void shadeport_next_turn(unsigned depth, unsigned long place) { trail().nextTurn(depth, place); }

void shadeport_leave_statement(unsigned depth) { trail().cutTo(depth - 1); }

void shadeport_reach_while() { trail().reachWhile(reinterpret_cast<uintptr_t>(__builtin_return_address(0))); }

bool shadeport_leave_while() {
  trail().leaveWhile();
  return false;
}
