// What both simulated languages need.
#pragma once

#include "host_calls.h"

/// A library function's last parameter, and the description of the call that it makes possible.
#define SHADEPORT_LINE unsigned line = __builtin_LINE()
#define SHADEPORT_CALL(name) \
  ShadeportCall { name, line, (unsigned long)__builtin_return_address(0) }

// clang calls these when a check from -fsanitize fails. Defining them here spares us its run-time library.
#define SHADEPORT_CHECK(handler, problem) \
  extern "C" void __ubsan_handle_##handler(const void* data) { shadeport_check_failed(data, problem); }
SHADEPORT_CHECK(add_overflow_abort, "signed overflow in an addition")
SHADEPORT_CHECK(sub_overflow_abort, "signed overflow in a subtraction")
SHADEPORT_CHECK(mul_overflow_abort, "signed overflow in a multiplication")
SHADEPORT_CHECK(negate_overflow_abort, "signed overflow in a negation")
SHADEPORT_CHECK(divrem_overflow_abort, "signed overflow in a division")
SHADEPORT_CHECK(type_mismatch_v1_abort, "a misaligned access")
SHADEPORT_CHECK(missing_return, "a function ended without returning a value")
SHADEPORT_CHECK(builtin_unreachable, "code that is marked unreachable was reached")
#define SHADEPORT_UNDEFINED(handler, problem) \
  extern "C" void __ubsan_handle_##handler(const void* data) { shadeport_check_undefined(data, problem); }
SHADEPORT_UNDEFINED(divrem_overflow, "integer division by zero")
SHADEPORT_UNDEFINED(shift_out_of_bounds, "a shift by a negative amount, or by the type's width or more")
SHADEPORT_UNDEFINED(out_of_bounds, "an array index is out of range")

// These functions of C's library look at a denormal's bits, whatever the processor's mode. The linker sends their calls
// here, where a multiplication flushes the argument first if that is the mode.
#define SHADEPORT_FLUSHING(name)            \
  extern "C" float __real_##name(float);    \
  extern "C" float __wrap_##name(float x) { \
    volatile float one = 1;                 \
    return __real_##name(x * one);          \
  }
SHADEPORT_FLUSHING(logf)
SHADEPORT_FLUSHING(log2f)
SHADEPORT_FLUSHING(log10f)
SHADEPORT_FLUSHING(sinhf)

namespace __sim {

template <bool Condition, class T = void>
struct EnableIf {};
template <class T>
struct EnableIf<true, T> {
  using type = T;
};
template <bool Condition>
using If = typename EnableIf<Condition, int>::type;
/// `T`, kept out of template argument deduction.
template <class T>
using Exactly = typename EnableIf<true, T>::type;

/// The parameter of an overload that no call matches.
struct Never {};

/// A value's bytes at the low end of a word, and back.
template <class T>
unsigned long toBits(T value) {
  unsigned long bits = 0;
  __builtin_memcpy(&bits, &value, sizeof value);
  return bits;
}
template <class T>
T fromBits(unsigned long bits) {
  T value;
  __builtin_memcpy(&value, &bits, sizeof value);
  return value;
}

inline bool has(unsigned long lanes, unsigned lane) { return lane < 64 && (lanes >> lane & 1); }
inline unsigned lowest(unsigned long lanes) { return __builtin_ctzl(lanes); }

/// Combines the values of `lanes`, of which there is at least one, from the lowest up.
template <class T, class Combine>
T fold(const ShadeportMeeting* meeting, unsigned long lanes, Combine combine) {
  T result = fromBits<T>(meeting->values[lowest(lanes)]);
  while (lanes &= lanes - 1) result = combine(result, fromBits<T>(meeting->values[lowest(lanes)]));
  return result;
}

/// Atomic addition and wave sums wrap, even on signed types.
template <class T>
T wrappingAdd(T a, T b) {
  if constexpr (__is_integral(T)) {
    return T((unsigned long long)a + (unsigned long long)b);
  } else {
    return a + b;
  }
}

/// Other threads get a turn before each atomic operation, so that loops around one meet contention.
template <class T, class Update>
T updateAtomically(const ShadeportCall& call, volatile T* address, Update update) {
  if ((unsigned long)address % sizeof(T) != 0) shadeport_fail(&call, "was given a misaligned address");
  shadeport_yield();
  const T old = *address;
  *address = update(old);
  return old;
}

}  // namespace __sim
