// Atomics, the fence and the threadgroup barrier.
#pragma once

namespace metal {

enum memory_order { memory_order_relaxed };
// A fence alone takes this order.
enum __fence_order { memory_order_seq_cst = 5 };
enum thread_scope { thread_scope_thread, thread_scope_simdgroup, thread_scope_threadgroup, thread_scope_device };

template <class T>
struct atomic {
  atomic() = default;
  atomic(const atomic&) = delete;
  T __value;
};
using atomic_int = atomic<int>;
using atomic_uint = atomic<uint>;
using atomic_bool = atomic<bool>;
using atomic_float = atomic<float>;
using atomic_ulong = atomic<ulong>;

// `allowed` is a condition on T.
#define SHADEPORT_ATOMIC(space, allowed, Result, name, ...)                                                    \
  template <class T, __sim::If<(allowed)> = 0>                                                                 \
  Result name(volatile space atomic<T>* object, __sim::Exactly<T> value, memory_order, SHADEPORT_LINE) {       \
    return Result(                                                                                             \
        __sim::updateAtomically<T>(SHADEPORT_CALL(#name), (T*)object, [=](T old) { return T(__VA_ARGS__); })); \
  }
#define SHADEPORT_IS_WORD (__is_same(T, int) || __is_same(T, uint))
#define SHADEPORT_ATOMICS(space, hasFloats) \
  SHADEPORT_ATOMICS_OF(space, SHADEPORT_IS_WORD || (hasFloats && __is_same(T, float)))
#define SHADEPORT_ATOMICS_OF(space, isNumber)                                                                         \
  SHADEPORT_ATOMIC(space, isNumber || __is_same(T, bool), void, atomic_store_explicit, value)                         \
  SHADEPORT_ATOMIC(space, isNumber || __is_same(T, bool), T, atomic_exchange_explicit, value)                         \
  SHADEPORT_ATOMIC(space, isNumber, T, atomic_fetch_add_explicit, __sim::wrappingAdd(old, value))                     \
  SHADEPORT_ATOMIC(space, isNumber, T, atomic_fetch_sub_explicit,                                                     \
                   SHADEPORT_IS_WORD ? T(uint(old) - uint(value)) : T(old - value))                                   \
  SHADEPORT_ATOMIC(space, SHADEPORT_IS_WORD, T, atomic_fetch_min_explicit, old < value ? old : value)                 \
  SHADEPORT_ATOMIC(space, SHADEPORT_IS_WORD, T, atomic_fetch_max_explicit, old > value ? old : value)                 \
  SHADEPORT_ATOMIC(space, SHADEPORT_IS_WORD, T, atomic_fetch_and_explicit, old& value)                                \
  SHADEPORT_ATOMIC(space, SHADEPORT_IS_WORD, T, atomic_fetch_or_explicit, old | value)                                \
  SHADEPORT_ATOMIC(space, SHADEPORT_IS_WORD, T, atomic_fetch_xor_explicit, old ^ value)                               \
  template <class T, __sim::If<isNumber || __is_same(T, bool)> = 0>                                                   \
  T atomic_load_explicit(const volatile space atomic<T>* object, memory_order) {                                      \
    shadeport_yield();                                                                                                \
    return object->__value;                                                                                           \
  }                                                                                                                   \
  template <class T, __sim::If<isNumber || __is_same(T, bool)> = 0>                                                   \
  bool atomic_compare_exchange_weak_explicit(volatile space atomic<T>* object, thread __sim::Exactly<T>* expected,    \
                                             __sim::Exactly<T> desired, memory_order, memory_order, SHADEPORT_LINE) { \
    const bool spurious = shadeport_random() % 4 == 0;                                                                \
    const auto succeeds = [=, wanted = __sim::toBits(*expected)](T old) {                                             \
      return __sim::toBits(old) == wanted && !spurious;                                                               \
    };                                                                                                                \
    *expected = __sim::updateAtomically<T>(SHADEPORT_CALL("atomic_compare_exchange_weak_explicit"), (T*)object,       \
                                           [=](T old) { return succeeds(old) ? T(desired) : T(old); });               \
    return succeeds(*expected);                                                                                       \
  }
SHADEPORT_ATOMICS(device, true)
SHADEPORT_ATOMICS(threadgroup, false)
SHADEPORT_ATOMIC(device, __is_same(T, ulong), void, atomic_min_explicit, old < value ? old : value)
SHADEPORT_ATOMIC(device, __is_same(T, ulong), void, atomic_max_explicit, old > value ? old : value)

enum class mem_flags { mem_none = 0, mem_device = 1, mem_threadgroup = 2, mem_texture = 4 };
constexpr mem_flags operator|(mem_flags a, mem_flags b) { return mem_flags(int(a) | int(b)); }

inline void atomic_thread_fence(mem_flags flags, __fence_order, thread_scope = thread_scope_device) {
  if (int(flags) & int(mem_flags::mem_texture)) __sim::fenceTextures();
}

inline void threadgroup_barrier(mem_flags flags, SHADEPORT_LINE) {
  const auto call = SHADEPORT_CALL("threadgroup_barrier");
  atomic_thread_fence(flags, memory_order_seq_cst);
  shadeport_barrier(&call, false);
}

}  // namespace metal
