// `array`, and subscripts that keep their address space.
#pragma once

#define SHADEPORT_SUBSCRIPT_IN(space, self, T, items, N, container) \
  constexpr space T& operator[](size_t index) self& {               \
    if (index >= N) __sim::checkIndex(index, N, container);         \
    return ((space T*)items)[index];                                \
  }
// A method cannot be qualified with a numbered space, so the unqualified ones serve `device`. There, an array of one
// element stands for a run-time array.
#define SHADEPORT_SUBSCRIPTS(T, items, N, container)                                                      \
  SHADEPORT_SUBSCRIPT_IN(thread, thread, T, items, N, container)                                          \
  SHADEPORT_SUBSCRIPT_IN(const thread, const thread, T, items, N, container)                              \
  SHADEPORT_SUBSCRIPT_IN(constant, constant, T, items, N, container)                                      \
  SHADEPORT_SUBSCRIPT_IN(threadgroup, threadgroup, T, items, N, container)                                \
  SHADEPORT_SUBSCRIPT_IN(const threadgroup, const threadgroup, T, items, N, container)                    \
  SHADEPORT_SUBSCRIPT_IN(volatile threadgroup, volatile threadgroup, T, items, N, container)              \
  SHADEPORT_SUBSCRIPT_IN(device, , T, items, (N == 1 ? ~0ul : N), container)                              \
  SHADEPORT_SUBSCRIPT_IN(const device, const, T, items, (N == 1 ? ~0ul : N), container)                   \
  SHADEPORT_SUBSCRIPT_IN(volatile device, volatile, T, items, (N == 1 ? ~0ul : N), container)             \
  SHADEPORT_SUBSCRIPT_IN(const volatile device, const volatile, T, items, (N == 1 ? ~0ul : N), container) \
  T operator[](size_t index)&& { return __sim::checkIndex(index, N, container), items[index]; }           \
  T operator[](size_t index) const&& { return __sim::checkIndex(index, N, container), items[index]; }

namespace metal {

template <class T, size_t N>
struct array {
  T __elems[N];

  SHADEPORT_SUBSCRIPTS(T, __elems, N, "an array's")
  constexpr size_t size() const { return N; }
};

}  // namespace metal
