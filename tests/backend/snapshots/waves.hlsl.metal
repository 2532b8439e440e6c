#include <metal_stdlib>
using namespace metal;

// Dispatch whole threadgroups of 64 x 1 x 1.
[[max_total_threads_per_threadgroup(64)]]
kernel void main_kernel(device uint* data [[buffer(0)]], uint id [[thread_index_in_threadgroup]]) {
    threadgroup uint leaders;
    if (id == 0u) {
        leaders = 0u;
    }
    threadgroup_barrier(mem_flags::mem_threadgroup);
    uint value = data[id];
    if (value > 10u) {
        value = simd_broadcast_first(value);
        if (simd_is_first()) {
            atomic_fetch_add_explicit((threadgroup atomic_uint*)&leaders, 1u, memory_order_relaxed);
        }
    }
    threadgroup_barrier(mem_flags::mem_threadgroup);
    data[id] = value + leaders;
}
