#include "run/sim/processor.h"

#ifdef __x86_64__
#include <ucontext.h>
#include <xmmintrin.h>

#include <cstdint>
#endif

namespace shadeport::run::sim {

#ifdef __x86_64__

namespace {

constexpr unsigned kFlushResultsAndOperands = 0x8040;

}  // namespace

// After its prefixes, `div` or `idiv` is one byte of opcode and an operand in the ModR/M form.
bool stepOverDivision(void* context) {
  greg_t* registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
  const auto* start = reinterpret_cast<const uint8_t*>(registers[REG_RIP]);  // NOLINT(performance-no-int-to-ptr)
  const uint8_t* next = start;
  while (*next != 0xF6 && *next != 0xF7) ++next;
  const unsigned mode = next[1] >> 6;
  const bool hasIndex = mode != 3 && (next[1] & 7) == 4;
  next += hasIndex ? 3 : 2;
  const bool hasNoBase = mode == 0 && (next[-1] & 7) == 5;
  registers[REG_RIP] += next - start + (mode == 1 ? 1 : mode == 2 || hasNoBase ? 4 : 0);
  registers[REG_RAX] = registers[REG_RDX] = -1;
  return true;
}

DenormalMode::DenormalMode(bool flushes) {
  if (flushes) _mm_setcsr(_mm_getcsr() | kFlushResultsAndOperands);
}

DenormalMode::~DenormalMode() { _mm_setcsr(_mm_getcsr() & ~kFlushResultsAndOperands); }

#else

bool stepOverDivision(void* /*context*/) { return false; }
DenormalMode::DenormalMode(bool /*flushes*/) {}
DenormalMode::~DenormalMode() = default;

#endif

}  // namespace shadeport::run::sim
