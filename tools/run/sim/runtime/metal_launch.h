// What the launcher passes to a kernel. Each built-in attribute's value is under the attribute's name.
#pragma once

namespace __sim::attribute {

inline uint3 triple(const uint* values) { return uint3(values[0], values[1], values[2]); }
inline uint groupsOf(uint width) {
  const uint* size = shadeport_ids()->groupSize;
  return (size[0] * size[1] * size[2] + width - 1) / width;
}

inline uint3 thread_position_in_threadgroup() { return triple(shadeport_ids()->position); }
inline uint3 threadgroup_position_in_grid() { return triple(shadeport_ids()->group); }
inline uint3 threads_per_threadgroup() { return triple(shadeport_ids()->groupSize); }
inline uint3 dispatch_threads_per_threadgroup() { return threads_per_threadgroup(); }
inline uint3 threadgroups_per_grid() { return triple(shadeport_ids()->groupCount); }
inline uint3 threads_per_grid() { return threadgroups_per_grid() * threads_per_threadgroup(); }
inline uint3 thread_position_in_grid() {
  return threadgroup_position_in_grid() * threads_per_threadgroup() + thread_position_in_threadgroup();
}

inline uint thread_index_in_threadgroup() { return shadeport_ids()->index; }
inline uint threads_per_simdgroup() { return shadeport_ids()->waveWidth; }
inline uint thread_execution_width() { return threads_per_simdgroup(); }
inline uint thread_index_in_simdgroup() { return shadeport_ids()->lane; }
inline uint simdgroup_index_in_threadgroup() { return thread_index_in_threadgroup() / threads_per_simdgroup(); }
inline uint simdgroups_per_threadgroup() { return groupsOf(threads_per_simdgroup()); }
inline uint dispatch_simdgroups_per_threadgroup() { return simdgroups_per_threadgroup(); }
inline uint thread_index_in_quadgroup() { return thread_index_in_threadgroup() % 4; }
inline uint quadgroup_index_in_threadgroup() { return thread_index_in_threadgroup() / 4; }
inline uint quadgroups_per_threadgroup() { return groupsOf(4); }
inline uint dispatch_quadgroups_per_threadgroup() { return quadgroups_per_threadgroup(); }

}  // namespace __sim::attribute

namespace __sim {

/// Keeps a function constant out of constant expressions, where Metal does not take it.
template <class T>
T specialised(ulong bits) {
  return fromBits<T>(bits);
}

/// An argument buffer: an address or a handle for each member.
template <int N>
struct Encoded {
  ulong address() const { return ulong(words); }
  ulong words[N];
};

}  // namespace __sim
