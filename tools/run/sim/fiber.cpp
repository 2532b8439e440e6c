// The fortified longjmp refuses to move to another stack.
#undef _FORTIFY_SOURCE

#include "run/sim/fiber.h"

#include <sys/mman.h>
#include <ucontext.h>

#include "run/sim/guarded_buffer.h"

namespace shadeport::run::sim {
namespace {

constexpr size_t kStackBytes = size_t{2} << 20;
constexpr size_t kGuardBytes = size_t{2} << 20;

std::jmp_buf scheduler;
Fiber* running = nullptr;

}  // namespace

Fiber::Fiber(void (*body)()) : body_(body), memory_(reserveAddresses(kGuardBytes + kStackBytes)) {
  mprotect(memory_ + kGuardBytes, kStackBytes, PROT_READ | PROT_WRITE);
}

Fiber::~Fiber() { munmap(memory_, kGuardBytes + kStackBytes); }

bool Fiber::guards(const void* address) const { return address >= memory_ && address < memory_ + kGuardBytes; }

void Fiber::resume() {
  running = this;
  if (_setjmp(scheduler) != 0) return;
  if (started_) _longjmp(state_, 1);

  started_ = true;
  ucontext_t context;
  getcontext(&context);
  context.uc_stack = {.ss_sp = memory_ + kGuardBytes, .ss_size = kStackBytes};
  makecontext(&context, &Fiber::start, 0);
  setcontext(&context);
}

void Fiber::suspend() {
  if (_setjmp(running->state_) == 0) _longjmp(scheduler, 1);
}

void Fiber::start() {
  while (true) {
    running->body_();
    suspend();
  }
}

}  // namespace shadeport::run::sim
