// Atomics and the threadgroup barrier.
#pragma once

namespace metal {

enum memory_order { memory_order_relaxed };

template <class T>
struct atomic {
  atomic() = default;
  atomic(const atomic&) = delete;
  T __value;
};
using atomic_int = atomic<int>;
using atomic_uint = atomic<uint>;
using atomic_bool = atomic<bool>;

#define SHADEPORT_ATOMIC(space, Result, name, ...)                                                             \
  template <class T>                                                                                           \
  Result name(volatile space atomic<T>* object, __sim::Exactly<T> value, memory_order, SHADEPORT_LINE) {       \
    return Result(                                                                                             \
        __sim::updateAtomically<T>(SHADEPORT_CALL(#name), (T*)object, [=](T old) { return T(__VA_ARGS__); })); \
  }
#define SHADEPORT_ATOMICS(space)                                                                                      \
  SHADEPORT_ATOMIC(space, void, atomic_store_explicit, value)                                                         \
  SHADEPORT_ATOMIC(space, T, atomic_exchange_explicit, value)                                                         \
  SHADEPORT_ATOMIC(space, T, atomic_fetch_add_explicit, uint(old) + uint(value))                                      \
  SHADEPORT_ATOMIC(space, T, atomic_fetch_sub_explicit, uint(old) - uint(value))                                      \
  SHADEPORT_ATOMIC(space, T, atomic_fetch_min_explicit, old < value ? old : value)                                    \
  SHADEPORT_ATOMIC(space, T, atomic_fetch_max_explicit, old > value ? old : value)                                    \
  SHADEPORT_ATOMIC(space, T, atomic_fetch_and_explicit, old& value)                                                   \
  SHADEPORT_ATOMIC(space, T, atomic_fetch_or_explicit, old | value)                                                   \
  SHADEPORT_ATOMIC(space, T, atomic_fetch_xor_explicit, old ^ value)                                                  \
  template <class T>                                                                                                  \
  T atomic_load_explicit(const volatile space atomic<T>* object, memory_order) {                                      \
    shadeport_yield();                                                                                                \
    return object->__value;                                                                                           \
  }                                                                                                                   \
  template <class T>                                                                                                  \
  bool atomic_compare_exchange_weak_explicit(volatile space atomic<T>* object, thread __sim::Exactly<T>* expected,    \
                                             __sim::Exactly<T> desired, memory_order, memory_order, SHADEPORT_LINE) { \
    const bool spurious = shadeport_random() % 4 == 0;                                                                \
    const T wanted = *expected;                                                                                       \
    *expected = __sim::updateAtomically<T>(SHADEPORT_CALL("atomic_compare_exchange_weak_explicit"), (T*)object,       \
                                           [=](T old) { return old == wanted && !spurious ? desired : old; });        \
    return *expected == wanted && !spurious;                                                                          \
  }
SHADEPORT_ATOMICS(device)
SHADEPORT_ATOMICS(threadgroup)

enum class mem_flags { mem_none = 0, mem_device = 1, mem_threadgroup = 2, mem_texture = 4 };
constexpr mem_flags operator|(mem_flags a, mem_flags b) { return mem_flags(int(a) | int(b)); }

inline void threadgroup_barrier(mem_flags, SHADEPORT_LINE) {
  const auto call = SHADEPORT_CALL("threadgroup_barrier");
  shadeport_barrier(&call, false);
}

}  // namespace metal
